#include "panels/BreakpointsPanel.h"
#include "panels/BuildPanel.h"
#include "panels/CallStackPanel.h"
#include "panels/FaultPanel.h"
#include "panels/FindInFilesPanel.h"
#include "panels/FindingsPanel.h"
#include "panels/GpusPanel.h"
#include "panels/GridsPanel.h"
#include "panels/HistoryPanel.h"
#include "panels/MemoryPanel.h"
#include "panels/ModulesPanel.h"
#include "panels/OriginPanel.h"
#include "panels/RegistersPanel.h"
#include "panels/SourceArea.h"
#include "panels/SourcesPanel.h"
#include "panels/TextPanels.h"
#include "panels/ThreadsPanel.h"
#include "panels/TimelinePanel.h"
#include "panels/VariablePanels.h"
#include "panels/WarpWatchPanel.h"
#include "panels/WarpsPanel.h"
#include "shell/Actions.h"
#include "shell/Launcher.h"
#include "shell/Remedies.h"
#include "shell/WindowParts.h"
#include "shell/Workspace.h"

namespace warpglass::ui {
namespace {

using client::DebugSession;

/// Connects a panel so that a click on a place in it shows that place in the source.
template <typename Panel>
Panel* showingPlaces(const WindowParts& parts, Panel* panel) {
    QObject::connect(panel, &Panel::placeActivated, &parts.sources, &SourceArea::showPlace);
    return panel;
}

/// Connects a panel so that its refusals are shown in a banner.
template <typename Panel>
Panel* showingRefusals(const WindowParts& parts, Panel* panel) {
    QObject::connect(panel, &Panel::refused, &parts.inspector, &Inspector::refused);
    return panel;
}

QWidget* makeMemory(const WindowParts& parts) {
    auto* panel = new MemoryPanel(parts.inspector);
    QObject::connect(&parts.inspector, &Inspector::memoryWanted, panel,
                     [&workspace = parts.workspace, panel](const QString& expression) {
                         panel->showMemory(expression);
                         workspace.dockOf<MemoryPanel>().open();
                     });
    return panel;
}

QWidget* makeHistory(const WindowParts& parts) {
    auto* panel = new HistoryPanel(parts.inspector);
    const auto open = [&workspace = parts.workspace, panel](const HistoryRequest& request) {
        panel->showHistory(request);
        workspace.dockOf<HistoryPanel>().open();
    };
    QObject::connect(&parts.inspector, &Inspector::historyWanted, panel, open);
    QObject::connect(&parts.actions, &Actions::historyWanted, panel, open);
    return panel;
}

QWidget* makeOrigin(const WindowParts& parts) {
    auto* panel = new OriginPanel(parts.inspector);
    const auto open = [&workspace = parts.workspace, panel](const QString& expression) {
        panel->showOrigin(expression);
        workspace.dockOf<OriginPanel>().open();
    };
    QObject::connect(&parts.inspector, &Inspector::originWanted, panel, open);
    QObject::connect(&parts.actions, &Actions::originWanted, panel, open);
    return panel;
}

QWidget* makeBreakpoints(const WindowParts& parts) {
    const auto& actions = parts.actions;
    return showingPlaces(
        parts, new BreakpointsPanel(parts.session.breakpoints(),
                                    {actions["breakOnKernel"], actions["breakOnWrite"], actions["breakOnLaunch"],
                                     actions["breakOnApiError"], actions["breakOnThrow"]}));
}

QWidget* makeFindings(const WindowParts& parts) {
    auto* panel = showingPlaces(parts, new FindingsPanel(parts.session));
    const auto showCount = [parts] {
        const auto count = parts.session.findings().size();
        parts.workspace.dockOf<FindingsPanel>().setTitle(count == 0 ? QObject::tr("Findings")
                                                                    : QObject::tr("Findings (%1)").arg(count));
    };
    QObject::connect(panel, &FindingsPanel::offerTaken, &parts.remedies, &Remedies::apply);
    QObject::connect(&parts.session, &DebugSession::findingsCleared, panel, showCount);
    QObject::connect(&parts.session, &DebugSession::findingAdded, panel, [parts, showCount](const Finding& finding) {
        showCount();
        if (finding.code == FindingCode::Sanitizer)
            parts.workspace.dockOf<FindingsPanel>().open();
    });
    return panel;
}

QWidget* makeTimeline(const WindowParts& parts) {
    auto* panel = showingRefusals(parts, new TimelinePanel(parts.session, parts.actions["trace"]));
    QObject::connect(panel, &TimelinePanel::exported, &parts.inspector, &Inspector::informed);
    QObject::connect(panel, &TimelinePanel::launchChosen, &parts.launcher,
                     [parts](const QString& kernel, unsigned launch) {
                         parts.launcher.startTo(
                             {.kind = BreakpointKind::Function, .function = kernel.toStdString(), .launch = launch});
                     });
    QObject::connect(&parts.session, &DebugSession::stateChanged, panel, [parts] {
        if (parts.session.state() == client::SessionState::Running && parts.session.launched().tool == Tool::Trace)
            parts.workspace.dockOf<TimelinePanel>().open();
    });
    parts.launcher.setLaunchListing([parts] { return parts.workspace.dockOf<TimelinePanel>().isOpen(); });
    return panel;
}

QWidget* makeFindInFiles(const WindowParts& parts) {
    auto* panel = showingPlaces(parts, new FindInFilesPanel(parts.programSources));
    QObject::connect(&parts.actions, &Actions::findInFilesWanted, panel,
                     [&workspace = parts.workspace, panel](const QString& text) {
                         workspace.dockOf<FindInFilesPanel>().reveal();
                         panel->propose(text);
                     });
    return panel;
}

QWidget* makeBuild(const WindowParts& parts) {
    auto* panel = showingPlaces(parts, new BuildPanel(parts.session.builder()));
    QObject::connect(&parts.session.builder(), &client::Builder::built, panel,
                     [parts](const protocol::BuildReply& result) {
                         if (!result.succeeded || parts.session.state() == client::SessionState::Idle)
                             parts.workspace.dockOf<BuildPanel>().open();
                     });
    return panel;
}

} // namespace

void addPanels(const WindowParts& parts) {
    using Group = PanelEntry::Group;
    using enum PanelEntry::Area;
    using enum PanelEntry::Start;
    const auto alt = [](Qt::Key key) { return Qt::ALT | key; };
    const auto altShift = [](Qt::Key key) { return Qt::ALT | Qt::SHIFT | key; };
    auto& inspector = parts.inspector;
    // This is the order of the tabs and of the View menu. A saved layout knows a panel by its title.
    const std::vector<PanelEntry> table{
        {Group::Values, "Locals", alt(Qt::Key_1), Side, Open, new LocalsPanel(inspector, parts.profile), 38},
        {Group::Values, "Watch", alt(Qt::Key_2), Side, Open, new WatchPanel(inspector, parts.profile), 32},
        {Group::Threads, "Call Stack", alt(Qt::Key_3), Side, Open,
         showingPlaces(parts, new CallStackPanel(inspector, parts.profile)), 19},
        {Group::Values, "Registers", altShift(Qt::Key_R), TabAtSide, Closed, new RegistersPanel(inspector)},
        {Group::Values, "Warp Watch", alt(Qt::Key_4), Bottom, Open,
         showingRefusals(parts, new WarpWatchPanel(inspector, parts.profile)), 41},
        {Group::Threads, "Warps", altShift(Qt::Key_W), Bottom, Open, new WarpsPanel(inspector)},
        {Group::Values, "Memory", altShift(Qt::Key_M), Bottom, Open, makeMemory(parts)},
        {Group::Code, "Breakpoints", alt(Qt::Key_5), Bottom, Open, makeBreakpoints(parts)},
        {Group::Threads, "Threads", altShift(Qt::Key_H), Bottom, Open, new ThreadsPanel(inspector)},
        {Group::Threads, "Grids", alt(Qt::Key_9), Bottom, Open, new GridsPanel(inspector)},
        {Group::Output, "Findings", alt(Qt::Key_6), Bottom, Open, makeFindings(parts)},
        {Group::Output, "Terminal", alt(Qt::Key_7), Bottom, Open, new TerminalPanel(parts.session)},
        {Group::Output, "Console", alt(Qt::Key_8), Bottom, Open, new ConsolePanel(parts.session, parts.profile)},
        {Group::Threads, "GPUs", altShift(Qt::Key_G), Bottom, Open,
         new GpusPanel(parts.gpus, parts.profile, parts.actions["doctor"])},
        {Group::Output, "Fault", altShift(Qt::Key_F), Bottom, AlwaysClosed,
         showingPlaces(parts, new FaultPanel(parts.session))},
        {Group::Code, "Modules", altShift(Qt::Key_U), Bottom, Closed, new ModulesPanel(inspector)},
        {Group::Threads, "Timeline", altShift(Qt::Key_T), Bottom, Closed, makeTimeline(parts)},
        {Group::Values, "History", altShift(Qt::Key_Y), Bottom, Closed, makeHistory(parts)},
        {Group::Values, "Origin", altShift(Qt::Key_O), Bottom, Closed, makeOrigin(parts)},
        {Group::Output, "Build", altShift(Qt::Key_B), Bottom, Closed, makeBuild(parts)},
        {Group::Code, "Sources", altShift(Qt::Key_S), Left, Closed,
         showingPlaces(parts, new SourcesPanel(parts.programSources, parts.session, parts.profile))},
        {Group::Code, "Find in Files", {}, Bottom, Closed, makeFindInFiles(parts)},
    };
    for (const auto& entry : table)
        parts.workspace.add(entry);
}

} // namespace warpglass::ui
