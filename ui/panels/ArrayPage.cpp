#include "panels/ArrayPage.h"

#include "base/Text.h"
#include "client/Background.h"
#include "client/Strings.h"
#include "dialogs/Exporting.h"
#include "widgets/NameFields.h"

#include <QHeaderView>
#include <QRegularExpression>

namespace warpglass::ui {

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
    tightColumn(this, {subjectControls(), {middle, 1}, viewControls()});
    setFocusProxy(m_field);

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
    m_shape->setToolTip(tr("A length, such as 1000, or rows by columns, such as 32x48"));
    m_pitch->setToolTip(tr("The bytes from one row to the next, as cudaMallocPitch gives them"));
    m_shape->setFixedWidth(13 * fontMetrics().horizontalAdvance('0'));
    m_shape->setAccessibleName(tr("Shape"));
    m_pitch->setFixedWidth(9 * fontMetrics().horizontalAdvance('0'));
    m_pitch->setAccessibleName(tr("Pitch"));
    for (auto* field : {m_field, m_shape, m_pitch})
        connect(field, &QLineEdit::returnPressed, this, &ArrayPage::applyChoices);
    connect(m_type, &QComboBox::activated, this, &ArrayPage::applyChoices);
    connect(m_component, &QComboBox::activated, this, &ArrayPage::applyChoices);
    connect(m_mode, &QComboBox::activated, this, [this](int mode) {
        if (m_isCurrent && m_views && (mode != Image || !m_views->picture().isNull()))
            showViews(m_views);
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
    m_dataWidgets = {m_goTo, npy, csv, m_stack, m_figures, m_readout};
    return controlRow({{m_readout, 1}, m_goTo, npy, csv});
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
    session().readMemory({m_expression}, this, [this](const MemoryBlock& located) { readAt(located); });
}

void ArrayPage::readAt(const MemoryRead& located) {
    const auto shape = located.place ? client::shapeOf(*located.place, m_choices) : badInput(located.problem);
    if (!shape)
        return showProblem(qt(shape.error().message));
    const Source source{session().revision(), *located.place, *shape};
    if (source == m_source && m_views && !followsFocus(source.place.space))
        return draw([array = m_views->array()] { return array; });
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
                             draw([wanted = source.shape, read = std::make_shared<MemoryBlock>(std::move(block))] {
                                 return std::make_shared<const client::ArrayData>(wanted, std::move(*read));
                             });
                         });
}

void ArrayPage::draw(const std::function<std::shared_ptr<const client::ArrayData>()>& array) {
    const auto components = static_cast<int>(m_source.shape.type.components);
    if (m_component->count() != components) {
        m_component->clear();
        m_component->addItems(QStringList{"x", "y", "z", "w"}.first(components));
    }
    m_component->setVisible(components > 1);
    m_isCurrent = false;
    client::inBackground(
        this,
        [array, component = static_cast<unsigned>(m_component->currentIndex()),
         withPicture = m_mode->currentIndex() == Image] {
            return std::make_shared<const ArrayViews>(array(), component, withPicture);
        },
        [this, request = ++m_drawRequest](const std::shared_ptr<const ArrayViews>& views) {
            if (request == m_drawRequest)
                showViews(views);
        });
}

void ArrayPage::showViews(const std::shared_ptr<const ArrayViews>& views) {
    m_views = views;
    const auto mode = m_mode->currentIndex();
    const auto& shape = m_source.shape;
    m_rows.setArray(views->array());
    int longest = 6;
    for (std::uint64_t index = 0; index < shape.count(); index += shape.count() / 97 + 1)
        longest = std::max(longest, static_cast<int>(views->array()->text(index).size()));
    m_table->horizontalHeader()->setDefaultSectionSize((longest + 3) * m_table->fontMetrics().horizontalAdvance('0'));
    m_plot->setViews(views);
    m_map->setMap(views->map(), mode == Image ? views->picture() : QImage());
    m_figures->setMap(views->map());
    m_stack->setCurrentIndex(std::min<int>(mode, Map));
    m_shape->setPlaceholderText(qt(shape.rows > 1 ? concat(shape.rows, "x", shape.columns) : concat(shape.columns)));
    for (auto* each : m_dataWidgets)
        each->setEnabled(true);
    m_isCurrent = true;
    showElement(std::nullopt);
}

void ArrayPage::showProblem(const QString& text) {
    markStale();
    m_views.reset();
    m_rows.setArray(nullptr);
    m_plot->setViews(nullptr);
    m_map->setMap(nullptr);
    m_figures->setMap(nullptr);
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
        return m_readout->setText(
            qt(concat(array.subscriptOf(*index),
                      array.isPresent(*index) ? " = " + array.text(*index) : " was not read. " + m_gapReason)));
    }
    const auto place = qt(concat(nameOf(array.shape.type), " in ", nameOf(m_source.place.space), " memory at ",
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

void ArrayPage::goToTyped() {
    static const QRegularExpression form(R"(^[\s\[]*(?:(\d{1,10})[\s,\[\]]+)?(\d{1,10})[\s\]]*$)");
    const auto parts = form.match(m_goTo->text());
    const auto& shape = m_source.shape;
    const auto last = parts.captured(2).toULongLong();
    const auto index = parts.captured(1).toULongLong() * shape.columns + last;
    if (parts.hasMatch() && index < shape.count() && (parts.captured(1).isEmpty() || last < shape.columns))
        reveal(index);
    else
        m_readout->setText(tr("Give an index below %1, or a row and a column.").arg(shape.count()));
}

void ArrayPage::exportTo(bool asCsv) {
    const auto array = m_views->array();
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
    for (auto* each : m_dataWidgets)
        each->setEnabled(false);
}

void ArrayPage::clear() {
    showProblem(idleText(tr("an array as a table, a plot, a heat map or an image")));
}

} // namespace warpglass::ui
