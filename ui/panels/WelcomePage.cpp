#include "panels/WelcomePage.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "models/PlainText.h"
#include "widgets/Controls.h"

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
        plainLabel(WelcomePage::tr("Stop in one thread of a CUDA kernel, and see what its whole warp holds.")), 1, 1);
    grid->setColumnStretch(1, 1);
    return grid;
}

} // namespace

void WelcomePage::addChoice(QAction* action, const QString& explanation) {
    auto* button = new QPushButton(action->text().remove('&'));
    button->setObjectName(action->objectName() + "Button");
    button->setMinimumSize(button->sizeHint() + QSize(30, 10));
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    auto* label = plainLabel(explanation);
    label->setWordWrap(true);
    const int row = m_choices->rowCount();
    m_choices->addWidget(button, row, 0);
    m_choices->addWidget(label, row, 1);
}

WelcomePage::WelcomePage(client::Profile& profile) : m_choices(new QGridLayout), m_recent(new QWidget) {
    m_choices->setHorizontalSpacing(14);
    m_choices->setVerticalSpacing(8);
    m_choices->setColumnStretch(1, 1);

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(48, 16, 24, 16);
    column->setSpacing(18);
    column->addStretch(1);
    column->addLayout(heading());
    column->addLayout(m_choices);
    column->addWidget(m_recent);
    column->addStretch(2);
    tightColumn(m_recent);
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setBackgroundRole(QPalette::Base);

    const auto refresh = [this, &profile] { listRecentDumps(profile.settings().recentDumps); };
    connect(&profile, &client::Profile::changed, this, refresh, Qt::QueuedConnection);
    refresh();
}

void WelcomePage::listRecentDumps(const std::vector<std::string>& paths) {
    qDeleteAll(m_recent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    if (!paths.empty())
        m_recent->layout()->addWidget(plainLabel(tr("Recent dumps")));
    for (const auto& path : paths) {
        auto* button = new QToolButton;
        button->setObjectName("recentDump");
        button->setText(plainCaption(qt(baseName(path))));
        button->setToolTip(plainToolTip(qt(path)));
        button->setAutoRaise(true);
        connect(button, &QToolButton::clicked, this, [this, path] { emit dumpChosen(qt(path)); });
        m_recent->layout()->addWidget(button);
    }
}

} // namespace warpglass::ui
