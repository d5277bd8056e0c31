#include "panels/WelcomePage.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "models/PlainText.h"
#include "widgets/Controls.h"

#include <QPainter>

namespace warpglass::ui {
namespace {

QLayout* heading() {
    auto* logo = plainLabel({});
    logo->setPixmap(icon(Glyph::Application).pixmap(48, 48));
    auto* title = plainLabel("Warpglass");
    auto font = title->font();
    font.setPointSizeF(font.pointSizeF() * 2);
    font.setBold(true);
    title->setFont(font);

    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(0);
    grid->addWidget(logo, 0, 0, 2, 1);
    grid->addWidget(title, 0, 1);
    grid->addWidget(
        plainLabel(WelcomePage::tr("Stop in one thread of a CUDA kernel, see its whole warp, and step backward.")), 1,
        1);
    grid->setColumnStretch(1, 1);
    return grid;
}

/// A button with a title, and a line of explanation below it.
class Card final : public QPushButton {
public:
    Card(const QString& name, const QString& title, const QString& explanation) {
        setObjectName(name);
        setAccessibleName(title);
        setAccessibleDescription(explanation);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        auto* heading = plainLabel(title);
        heading->setForegroundRole(QPalette::Link);
        auto font = heading->font();
        font.setBold(true);
        heading->setFont(font);
        auto* text = plainLabel(explanation);
        auto* column = tightColumn(this, {heading, text});
        column->setContentsMargins(10, 7, 10, 7);
        column->setSpacing(2);
        for (auto* label : {heading, text}) {
            label->setWordWrap(true);
            label->setMinimumWidth(1);
        }
        QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }
    QSize minimumSizeHint() const override { return layout()->minimumSize(); }

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() || underMouse() ? palette().link().color() : palette().mid().color());
        painter.setBrush(underMouse() ? palette().window() : palette().alternateBase());
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
};

QLabel* groupTitle(const QString& title) {
    auto* label = plainLabel(title);
    auto font = label->font();
    font.setPointSizeF(font.pointSizeF() * 1.25);
    label->setFont(font);
    return label;
}

QVBoxLayout* cardColumn(QWidget* parent) {
    auto* column = tightColumn(parent);
    column->setSpacing(8);
    return column;
}

} // namespace

WelcomePage::WelcomePage(client::Profile& profile) : m_columns(new QHBoxLayout), m_recent(new QWidget) {
    m_columns->setSpacing(22);
    m_columns->addWidget(m_recent, 1);
    cardColumn(m_recent)->addStretch();

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(40, 16, 40, 16);
    column->setSpacing(22);
    column->addStretch(1);
    column->addLayout(heading());
    column->addLayout(m_columns);
    column->addStretch(2);
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setBackgroundRole(QPalette::Base);

    const auto refresh = [this, &profile] { listRecent(profile.settings()); };
    connect(&profile, &client::Profile::changed, this, refresh, Qt::QueuedConnection);
    refresh();
}

void WelcomePage::addGroup(const QString& title, const std::vector<Choice>& choices) {
    auto* group = new QWidget;
    auto* column = cardColumn(group);
    column->addWidget(groupTitle(title));
    for (const auto& [action, explanation] : choices) {
        auto* card = new Card(action->objectName() + "Button", action->text().remove('&'), explanation);
        connect(card, &QPushButton::clicked, action, &QAction::trigger);
        connect(action, &QAction::enabledChanged, card, &QWidget::setEnabled);
        column->addWidget(card);
    }
    column->addStretch();
    m_columns->addWidget(group, 1);
}

void WelcomePage::resizeEvent(QResizeEvent* event) {
    const bool isNarrow = width() < 115 * fontMetrics().horizontalAdvance('0');
    m_columns->setDirection(isNarrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    QScrollArea::resizeEvent(event);
}

void WelcomePage::listRecent(const client::Settings& settings) {
    constexpr int mostPrograms = 4;
    qDeleteAll(m_recent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    auto* column = static_cast<QVBoxLayout*>(m_recent->layout());
    column->insertWidget(0, groupTitle(tr("Recent")));
    int cards = 0;
    const auto add = [&](const char* name, const std::string& title, const std::string& path, const auto& onClick) {
        auto* card =
            new Card(name, qt(title),
                     fontMetrics().elidedText(qt(path), Qt::ElideLeft, 28 * fontMetrics().horizontalAdvance('0')));
        card->setToolTip(plainToolTip(qt(path)));
        connect(card, &QPushButton::clicked, this, onClick);
        column->insertWidget(++cards, card);
    };
    // The active configuration comes first, and then those that were added last.
    std::vector<unsigned> order{settings.active};
    for (auto index = static_cast<unsigned>(settings.configurations.size()); index-- > 0;) {
        if (index != settings.active)
            order.push_back(index);
    }
    for (const auto index : order) {
        const auto& configuration = settings.configurations[index];
        if (!configuration.launch.program.empty() && cards < mostPrograms)
            add("recentProgram", client::displayName(configuration), configuration.launch.program,
                [this, index] { emit configurationChosen(index); });
    }
    for (const auto& path : settings.recentDumps)
        add("recentDump", std::string(baseName(path)), path, [this, path] { emit dumpChosen(qt(path)); });
    m_recent->setVisible(cards > 0);
}

} // namespace warpglass::ui
