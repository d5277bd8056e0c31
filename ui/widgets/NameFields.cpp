#include "widgets/NameFields.h"

#include "client/Strings.h"
#include "widgets/Controls.h"

#include <QCompleter>
#include <QLineEdit>
#include <QListView>
#include <QRegularExpression>
#include <QSortFilterProxyModel>
#include <QStringListModel>

namespace warpglass::ui {
namespace {

NameSource* nameSourceOf(const QWidget* widget) {
    while (widget->parentWidget() != nullptr)
        widget = widget->parentWidget();
    return widget->findChild<NameSource*>({}, Qt::FindDirectChildrenOnly);
}

QStringList asList(const std::vector<std::string>& names) {
    QStringList list;
    for (const auto& name : names)
        list << qt(name);
    return list;
}

class ExpressionCompleter final : public QCompleter {
public:
    ExpressionCompleter(QLineEdit* field, ExpressionPlace place)
        : QCompleter(field), m_field(field), m_place(std::move(place)) {
        setModel(m_names);
        setWidget(field);
        setCompletionMode(UnfilteredPopupCompletion);
        connect(field, &QLineEdit::textEdited, this, [this] { ask(false); });
        connect(this, qOverload<const QString&>(&QCompleter::highlighted), this, &ExpressionCompleter::insert);
        localAction(field, tr("Complete the Name"), Qt::CTRL | Qt::Key_Space, [this] { ask(true); });
    }

private:
    QString typed() const { return m_field->text().left(m_field->cursorPosition()); }

    void ask(bool isInsistent) {
        static const QRegularExpression beginning(
            R"((?<![\w.])[A-Za-z_]\w*$|(?<=[A-Za-z_\])]\.|\w\.(?=[A-Za-z_])|->)\w*$|(?<=[A-Za-z_]\d\.)$)");
        const auto text = typed();
        const auto word = beginning.match(text);
        auto* source = nameSourceOf(m_field);
        if (source == nullptr || (!word.hasMatch() && !isInsistent))
            return popup()->hide();
        source->complete(text.toStdString(), m_place, this, [this, text, prefix = word.captured()](const auto& names) {
            if (typed() == text && m_field->isVisible())
                offer(asList(names), prefix);
        });
    }

    void offer(const QStringList& names, const QString& prefix) {
        m_start = typed().size() - prefix.size();
        m_names->setStringList(names);
        if (names.isEmpty() || names == QStringList{prefix})
            return popup()->hide();
        // No row is chosen at first, so that Enter takes the text as it was typed.
        const QSignalBlocker quiet(this);
        complete();
        popup()->setCurrentIndex({});
    }

    void insert(const QString& name) {
        if (name.isEmpty())
            return;
        m_field->setSelection(static_cast<int>(m_start), static_cast<int>(m_field->cursorPosition() - m_start));
        const QSignalBlocker quiet(m_field);
        m_field->insert(name);
    }

    QLineEdit* m_field;
    ExpressionPlace m_place;
    QStringListModel* m_names = new QStringListModel(this);
    qsizetype m_start = 0; ///< Where the name that is being completed begins.
};

} // namespace

void completeExpressions(QLineEdit* field, const ExpressionPlace& place) {
    new ExpressionCompleter(field, place);
}

QListView* kernelList(QLineEdit* field) {
    auto* list = new QListView;
    auto* kernels = new QStringListModel(list);
    auto* filtered = new QSortFilterProxyModel(list);
    filtered->setSourceModel(kernels);
    filtered->setFilterCaseSensitivity(Qt::CaseInsensitive);
    list->setObjectName("kernels");
    list->setAccessibleName(QObject::tr("The program's kernels"));
    list->setModel(filtered);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setFixedHeight(7 * list->fontMetrics().lineSpacing());
    setEmptyText(list, QObject::tr("No such kernel is known yet. Any name can be typed."));
    QObject::connect(field, &QLineEdit::textEdited, filtered, &QSortFilterProxyModel::setFilterFixedString);
    QObject::connect(list->selectionModel(), &QItemSelectionModel::selectionChanged, field,
                     [field, list](const QItemSelection& chosen) {
                         if (!chosen.isEmpty() && !field->hasFocus())
                             field->setText(list->currentIndex().data().toString());
                     });
    if (auto* source = nameSourceOf(field)) {
        source->listKernels(list, [kernels](const auto& names) {
            auto all = kernels->stringList() + asList(names);
            all.removeDuplicates();
            all.sort();
            kernels->setStringList(all);
        });
    }
    return list;
}

} // namespace warpglass::ui
