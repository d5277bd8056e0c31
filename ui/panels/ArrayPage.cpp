#include "panels/ArrayPage.h"

#include "base/Text.h"
#include "client/Background.h"
#include "client/Strings.h"
#include "dialogs/Exporting.h"
#include "models/ElementExpression.h"
#include "models/ValueLook.h"
#include "widgets/NameFields.h"

#include <QHeaderView>
#include <QRegularExpression>

namespace warpglass::ui {
namespace {

bool isExpression(const std::string& term) {
    return !term.empty() && !parseNumber<std::int64_t>(term);
}

/// Replaces each expression among the terms by its value.
Status takeValues(std::vector<std::string>& terms, const std::vector<Variable>& values) {
    for (const auto& value : values) {
        const auto number = parseHexOrDecimal(split(value.value.text, ' ').front());
        if (!value.value.wasRead())
            return badInput(concat("The shape cannot use “", value.name, "”. ", value.value.text));
        if (!number || value.shape != VariableShape::Scalar)
            return badInput(
                concat("“", value.name, "” is not a whole number of at least 1: ", value.value.markedText()));
        std::ranges::replace(terms, value.name, concat(*number));
    }
    return Done{};
}

/// Returns the index of a slice's first element in the whole array.
std::uint64_t startOfSlice(const client::ArrayShape& slice, const client::ArrayShape& whole) {
    std::uint64_t position = 0;
    for (std::size_t axis = 0; axis < slice.fixed.size(); ++axis)
        position = position * whole.outer.at(axis) + slice.fixed[axis];
    return position * slice.count();
}

} // namespace

ArrayPage::ArrayPage(Inspector& inspector, QWidget* parent) : StopPage(inspector, parent) {
    completeExpressions(m_field);
    m_map->setObjectName("arrayMap");
    m_problem->setAlignment(Qt::AlignCenter);
    m_problem->setWordWrap(true);
    m_problem->setForegroundRole(QPalette::PlaceholderText);
    for (auto* view : std::initializer_list<QWidget*>{m_table, m_plot, m_map, m_problem})
        m_stack->addWidget(view);
    auto* middle = new QHBoxLayout;
    middle->addWidget(m_stack, 1);
    middle->addWidget(m_figures);
    tightColumn(this, {subjectControls(), {middle, 1}, viewControls(), m_comparison});
    setFocusProxy(m_field);

    connect(m_slices, &SliceChooser::changed, this, [this] { m_whole ? draw() : void(); });
    connect(m_comparison, &ComparisonBar::viewChanged, this, [this] { m_whole ? draw(m_chosen) : void(); });
    connect(m_comparison, &ComparisonBar::edited, this, &ArrayPage::applyChoices);
    connect(m_comparison, &ComparisonBar::writerWanted, this, &ArrayPage::findWriter);
    connect(m_comparison, &ComparisonBar::nextWanted, this, [this] {
        if (const auto next = m_isCurrent && m_views ? m_comparison->result()->differenceAfter(m_chosen) : std::nullopt)
            revealInWhole(*next);
    });
    connect(m_figures, &Figures::chosen, this, &ArrayPage::reveal);
    connect(m_map, &HeatMapView::pointedAt, this, &ArrayPage::showElement);
    connect(m_plot, &PlotView::pointedAt, this, &ArrayPage::showElement);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) { showElement(m_rows.elementAt(index)); });
    clear();
}

QLayout* ArrayPage::subjectControls() {
    for (const auto& type : usualElementTypes())
        m_type->addItem(qt(nameOf(type)));
    m_shape->setToolTip(
        tr("The extents, outermost first, as numbers or expressions: 1000, 32x48 or “batch, rows, n + 1”"));
    m_pitch->setToolTip(tr("The bytes from one row to the next, as cudaMallocPitch gives them"));
    m_shape->setFixedWidth(18 * fontMetrics().horizontalAdvance('0'));
    m_shape->setAccessibleName(tr("Shape"));
    m_pitch->setFixedWidth(9 * fontMetrics().horizontalAdvance('0'));
    m_pitch->setAccessibleName(tr("Pitch"));
    for (auto* field : {m_field, m_shape, m_pitch})
        connect(field, &QLineEdit::returnPressed, this, &ArrayPage::applyChoices);
    connect(m_type, &QComboBox::activated, this, &ArrayPage::applyChoices);
    connect(m_component, &QComboBox::activated, this, [this] {
        if (m_isCurrent && m_whole)
            draw(m_chosen);
        else
            applyChoices();
    });
    connect(m_mode, &QComboBox::activated, this, [this](int mode) {
        if (m_isCurrent && m_views && (mode != Image || !m_views->picture().isNull()))
            showViews(m_views);
        else if (m_isCurrent && m_whole)
            draw(m_chosen);
        else
            applyChoices();
    });
    return controlRow({{m_field, 1},
                       m_type,
                       plainLabel(tr("Shape")),
                       m_shape,
                       plainLabel(tr("Pitch")),
                       m_pitch,
                       m_mode,
                       m_component});
}

QLayout* ArrayPage::viewControls() {
    m_readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_goTo->setFixedWidth(13 * fontMetrics().horizontalAdvance('0'));
    connect(m_goTo, &QLineEdit::returnPressed, this, &ArrayPage::goToTyped);
    auto* npy = pushButton("arrayNpy", tr("Export .npy…"), this, [this] { exportTo(false); });
    auto* csv = pushButton("arrayCsv", tr("Export CSV…"), this, [this] { exportTo(true); });
    m_dataWidgets = {m_slices, m_goTo, npy, csv, m_stack, m_figures, m_readout};
    return controlRow({{m_readout, 1}, m_slices, m_goTo, npy, csv});
}

void ArrayPage::showArray(const QString& expression) {
    if (expression != m_field->text()) {
        m_field->setText(expression);
        m_type->setCurrentIndex(0);
        m_shape->clear();
        m_pitch->clear();
    }
    applyChoices();
}

void ArrayPage::applyChoices() {
    const auto type = static_cast<std::size_t>(m_type->currentIndex());
    m_expression = m_field->text().trimmed().toStdString();
    m_choices = {type > 0 ? std::optional(usualElementTypes().at(type - 1)) : std::nullopt,
                 m_shape->text().toStdString(), m_pitch->text().toStdString()};
    markStale();
    requestRefresh();
}

void ArrayPage::readSeparately() {
    if (m_expression.empty())
        return showProblem(
            tr("Type a pointer or an array above, or choose Show as a Table, Plot or Image in a variable's menu."));
    auto terms = client::termsOfShape(m_choices.shape);
    terms.emplace_back(trim(m_choices.pitch));
    SnapshotRequest request;
    std::ranges::copy_if(terms, std::back_inserter(request.watches), isExpression);
    if (request.watches.empty())
        return readWith(m_choices);
    session().snapshot(request, this, [this, terms](const Snapshot& snapshot) mutable {
        if (const auto taken = takeValues(terms, snapshot.watches); !taken)
            return showProblem(qt(taken.error().message));
        readWith({m_choices.type, join({terms.begin(), terms.end() - 1}, ","), terms.back()});
    });
}

void ArrayPage::readWith(const client::ArrayChoices& choices) {
    session().readMemory({m_expression}, this,
                         [this, choices](const MemoryBlock& located) { readAt(located, choices); });
}

void ArrayPage::readAt(const MemoryRead& located, const client::ArrayChoices& choices) {
    const auto shape = located.place ? client::shapeOf(*located.place, choices) : badInput(located.problem);
    if (!shape)
        return showProblem(qt(shape.error().message));
    const Source source{session().revision(), *located.place, *shape};
    if (source == m_source && m_whole && !followsFocus(source.place.space))
        return compareAndDraw();
    // Showing a message frees the old array, so that two large arrays are never held at once.
    constexpr std::uint64_t large = std::uint64_t{16} << 20U;
    if (shape->bytesSpanned() > large)
        showProblem(tr("Reading…"));
    m_isCurrent = false;
    session().readMemory({.expression = m_expression, .size = shape->bytesSpanned()}, this,
                         [this, source](MemoryBlock block) {
                             if (!block.place || block.isBlank())
                                 return showProblem(qt(block.problem));
                             m_source = source;
                             m_gapReason = block.problem;
                             m_views.reset();
                             m_whole.reset();
                             client::inBackground(
                                 this,
                                 [wanted = source.shape, read = std::make_shared<MemoryBlock>(std::move(block))] {
                                     return std::make_shared<const client::ArrayData>(wanted, std::move(*read));
                                 },
                                 [this, request = ++m_drawRequest](const auto& array) {
                                     if (request != m_drawRequest)
                                         return;
                                     m_whole = array;
                                     compareAndDraw();
                                 });
                         });
}

void ArrayPage::compareAndDraw() {
    m_isCurrent = false;
    m_chosen.reset();
    m_slices->setExtents(m_source.shape.outer);
    m_comparison->compare(m_whole, [this] { draw(); });
}

void ArrayPage::draw(std::optional<std::uint64_t> element) {
    const auto components = static_cast<int>(m_source.shape.type.components);
    if (m_component->count() != components) {
        m_component->clear();
        m_component->addItems(QStringList{"x", "y", "z", "w"}.first(components));
    }
    m_component->setVisible(components > 1);
    m_isCurrent = false;
    client::inBackground(
        this,
        [array = m_comparison->showsDifferences() ? m_comparison->result()->differences : m_whole,
         subscripts = m_slices->subscripts(), component = static_cast<unsigned>(m_component->currentIndex()),
         withPicture = m_mode->currentIndex() == Image] {
            return std::make_shared<const ArrayViews>(
                subscripts.empty() ? array : std::make_shared<const client::ArrayData>(array->slice(subscripts)),
                component, withPicture);
        },
        [this, element, request = ++m_drawRequest](const std::shared_ptr<const ArrayViews>& views) {
            if (request != m_drawRequest)
                return;
            showViews(views);
            if (element)
                revealInWhole(*element);
        });
}

void ArrayPage::showViews(const std::shared_ptr<const ArrayViews>& views) {
    m_views = views;
    const auto mode = m_mode->currentIndex();
    const auto& shape = views->array()->shape;
    m_rows.setMarksNonZero(m_comparison->showsDifferences());
    m_rows.setArray(views->array());
    int longest = 6;
    for (std::uint64_t index = 0; index < shape.count(); index += shape.count() / 97 + 1)
        longest = std::max(longest, static_cast<int>(views->array()->text(index).size()));
    m_table->horizontalHeader()->setDefaultSectionSize((longest + 3) * m_table->fontMetrics().horizontalAdvance('0'));
    m_plot->setViews(views);
    m_map->setMap(views->map(), mode == Image ? views->picture() : QImage());
    m_figures->setMap(views->map());
    m_figures->show();
    m_stack->setCurrentIndex(std::min<int>(mode, Map));
    QStringList extents;
    for (const auto extent : m_source.shape.extents())
        extents << QString::number(extent);
    m_shape->setPlaceholderText(extents.join('x'));
    for (auto* each : m_dataWidgets)
        each->setEnabled(true);
    m_isCurrent = true;
    showElement(std::nullopt);
}

void ArrayPage::showProblem(const QString& text) {
    markStale();
    m_views.reset();
    m_whole.reset();
    m_slices->setExtents({});
    m_rows.setArray(nullptr);
    m_plot->setViews(nullptr);
    m_map->setMap(nullptr);
    m_figures->setMap(nullptr);
    m_figures->hide();
    m_component->hide();
    m_readout->clear();
    m_problem->setText(text);
    m_stack->setCurrentWidget(m_problem);
    m_isCurrent = true;
}

void ArrayPage::showElement(std::optional<std::uint64_t> index) {
    if (!m_views)
        return;
    const auto& array = *m_views->array();
    if (index && *index < array.shape.count()) {
        m_chosen = startOfSlice(array.shape, m_source.shape) + *index;
        m_comparison->offerToFindWriter(session().capabilities().canStep && isWatchable(m_source.place.space));
        if (const auto& compared = m_comparison->result())
            return m_readout->setText(withPlainNans(qt(compared->describeElement(*m_chosen))));
        return m_readout->setText(qt(array.subscriptOf(*index)) + (array.isPresent(*index)
                                                                       ? " = " + withPlainNans(qt(array.text(*index)))
                                                                       : " was not read. " + qt(m_gapReason)));
    }
    const auto place = qt(concat(nameOf(m_source.shape.type), " in ", nameOf(m_source.place.space), " memory at ",
                                 toHex(m_source.place.address), ". "));
    m_readout->setText(place + (array.shape.isGuessed             ? tr("A pointer has no length: give a shape.")
                                : m_mode->currentIndex() != Table ? tr("Scroll to zoom, and drag to pan.")
                                : m_rows.isWhole()                ? QString()
                                                                  : tr("Go to an index to see further rows.")));
}

void ArrayPage::reveal(std::uint64_t index) {
    if (m_mode->currentIndex() == Table) {
        const auto cell = m_rows.reveal(index);
        m_table->setCurrentIndex(cell);
        m_table->scrollTo(cell, QAbstractItemView::PositionAtCenter);
    } else if (m_mode->currentIndex() == Plot) {
        m_plot->reveal(index);
    } else {
        m_map->reveal(index);
    }
    showElement(index);
}

void ArrayPage::revealInWhole(std::uint64_t index) {
    const auto& slice = m_views->array()->shape;
    if (const auto first = startOfSlice(slice, m_source.shape); index >= first && index - first < slice.count())
        return reveal(index - first);
    m_slices->moveTo(m_source.shape.subscriptsOf(index));
    draw(index);
}

void ArrayPage::findWriter() {
    if (!m_chosen)
        return;
    const auto& shape = m_source.shape;
    const auto element = elementExpression(m_source.place,
                                           static_cast<std::int64_t>(*m_chosen / shape.columns * shape.pitch +
                                                                     *m_chosen % shape.columns * shape.type.size()),
                                           shape.type.size());
    if (session().capabilities().canStepBack) {
        emit inspector().originWanted(qt(element));
        return;
    }
    session().breakpoints().add({.kind = BreakpointKind::Write, .expression = element});
    emit inspector().informed(tr("The program will stop in each thread that writes %1. Restart it to see the writes "
                                 "that have happened already.")
                                  .arg(qt(element)));
}

void ArrayPage::goToTyped() {
    static const QRegularExpression separators(R"([\s,\[\]]+)");
    if (!m_views)
        return;
    const auto parts = m_goTo->text().split(separators, Qt::SkipEmptyParts);
    const auto extents = parts.size() == 1 ? std::vector{m_source.shape.count()} : m_source.shape.extents();
    bool isValid = parts.size() == std::ssize(extents);
    std::uint64_t index = 0;
    for (std::size_t axis = 0; isValid && axis < extents.size(); ++axis) {
        const auto subscript = parts[static_cast<qsizetype>(axis)].toULongLong(&isValid);
        isValid = isValid && subscript < extents[axis];
        index = index * extents[axis] + subscript;
    }
    if (isValid)
        revealInWhole(index);
    else
        m_readout->setText(
            tr("Give an index below %1, or a subscript for each dimension.").arg(m_source.shape.count()));
}

void ArrayPage::exportTo(bool asCsv) {
    const auto array = m_whole;
    const auto write = [array, asCsv](const QString& path, const client::ExportWatcher& watcher) {
        return asCsv ? client::exportCsv(*array, path, watcher) : client::exportNpy(*array, path, watcher);
    };
    exportToFile(
        this, tr("Export the Array"), asCsv ? "array.csv" : "array.npy", write, [=, this](const Result<QString>& path) {
            if (!path) {
                emit inspector().refused(qt(path.error().message));
                return;
            }
            const auto fill =
                tr(" What could not be read is %1.").arg(asCsv ? tr("empty") : qt(array->component(0).fillText()));
            emit inspector().informed(tr("The array is saved as %1.").arg(*path) +
                                      (array->present.empty() ? QString() : fill));
        });
}

void ArrayPage::markStale() {
    ++m_drawRequest;
    m_isCurrent = false;
    m_comparison->forget();
    m_comparison->offerToFindWriter(false);
    for (auto* each : m_dataWidgets)
        each->setEnabled(false);
}

void ArrayPage::clear() {
    showProblem(idleText(tr("an array as a table, a plot, a heat map or an image")));
}

} // namespace warpglass::ui
