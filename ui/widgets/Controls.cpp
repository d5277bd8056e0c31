#include "widgets/Controls.h"

#include "widgets/Theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QStyledItemDelegate>

namespace warpglass::ui {
namespace {

class PaddedRowDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() + 4};
    }
};

void addEntries(QBoxLayout& box, std::initializer_list<LayoutEntry> entries) {
    for (const auto& entry : entries) {
        if (entry.widget != nullptr)
            box.addWidget(entry.widget, entry.stretch);
        else if (entry.layout != nullptr)
            box.addLayout(entry.layout, entry.stretch);
        else
            box.addStretch();
    }
}

} // namespace

QLabel* plainLabel(const QString& text, const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLineEdit* lineEdit(const char* name, const QString& placeholder) {
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(placeholder);
    edit->setAccessibleDescription(placeholder);
    return edit;
}

QComboBox* choiceBox(const char* name, const QString& title, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->setToolTip(title);
    box->addItems(items);
    return box;
}

QToolButton* glyphButton(Glyph glyph, const QString& toolTip, QObject* owner, const std::function<void()>& onClick) {
    auto* button = new QToolButton;
    button->setIcon(icon(glyph));
    button->setToolTip(toolTip);
    button->setAccessibleName(toolTip);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, owner, onClick);
    return button;
}

QPushButton* pushButton(const char* name, const QString& text, QObject* owner, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, owner, onClick);
    return button;
}

QToolButton* actionButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    return button;
}

QAction* localAction(QWidget* widget, const QString& text, const QKeySequence& key,
                     const std::function<void()>& onTrigger) {
    auto* action = widget->addAction(text, key);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    QObject::connect(action, &QAction::triggered, widget, onTrigger);
    return action;
}

QHBoxLayout* controlRow(QWidget* parent) {
    auto* layout = new QHBoxLayout(parent);
    layout->setContentsMargins(4, 3, 4, 3);
    layout->setSpacing(5);
    return layout;
}

QHBoxLayout* controlRow(std::initializer_list<LayoutEntry> entries) {
    auto* layout = controlRow();
    addEntries(*layout, entries);
    return layout;
}

QVBoxLayout* tightColumn(QWidget* parent, std::initializer_list<LayoutEntry> entries) {
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    addEntries(*layout, entries);
    return layout;
}

QTreeView* flatList(const char* name, QAbstractItemModel* model) {
    auto* view = new QTreeView;
    view->setObjectName(name);
    view->setModel(model);
    view->setItemDelegate(new PaddedRowDelegate(view));
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setAllColumnsShowFocus(true);
    view->setFrameShape(QFrame::NoFrame);
    return view;
}

QTableView* numberTable(const char* name, QAbstractItemModel* model) {
    auto* view = new QTableView;
    view->setObjectName(name);
    view->setModel(model);
    view->setFont(codeFont());
    view->setFrameShape(QFrame::NoFrame);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->setCornerButtonEnabled(false);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    for (auto* header : {view->verticalHeader(), view->horizontalHeader()}) {
        header->setFont(codeFont());
        header->setMinimumSectionSize(1);
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setHighlightSections(false);
        header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 4);
    return view;
}

void onRowChosen(QAbstractItemView* view, QObject* owner, const std::function<void(const QModelIndex&)>& handler) {
    QObject::connect(view, &QAbstractItemView::clicked, owner, handler);
    QObject::connect(view, &QAbstractItemView::activated, owner, handler);
}

void copyToClipboard(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
}

void setMuted(QWidget* widget, bool isMuted) {
    widget->setEnabled(!isMuted || widget->hasFocus());
}

std::vector<std::string> linesOf(const QPlainTextEdit* edit) {
    std::vector<std::string> lines;
    for (const auto& line : edit->toPlainText().split('\n'))
        lines.push_back(line.trimmed().toStdString());
    std::erase(lines, "");
    return lines;
}

void fitColumns(QTreeView* view) {
    constexpr int gap = 16;
    for (int place = 0; place + 1 < view->model()->columnCount(); ++place) {
        const int column = view->header()->logicalIndex(place);
        view->resizeColumnToContents(column);
        view->setColumnWidth(column, std::min(view->columnWidth(column) + gap, std::max(view->width() / 2, 200)));
    }
}

void setEmptyText(QAbstractItemView* view, const QString& text) {
    auto* label = view->findChild<QLabel*>("emptyText");
    if (label == nullptr) {
        // The label is a child of the view, because the viewport would scroll it away.
        label = plainLabel({}, "emptyText");
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        label->setForegroundRole(QPalette::PlaceholderText);
        label->setAttribute(Qt::WA_TransparentForMouseEvents);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        auto* layout = new QVBoxLayout(view);
        layout->setContentsMargins(16, 24, 16, 4);
        layout->addWidget(label);
        const auto* model = view->model();
        const auto follow = [label, model] { label->setVisible(model->rowCount() == 0); };
        QObject::connect(model, &QAbstractItemModel::rowsInserted, label, follow);
        QObject::connect(model, &QAbstractItemModel::rowsRemoved, label, follow);
        QObject::connect(model, &QAbstractItemModel::modelReset, label, follow);
        follow();
    }
    label->setText(text);
}

} // namespace warpglass::ui
