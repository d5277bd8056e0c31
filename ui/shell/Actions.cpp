#include "shell/Actions.h"

#include "client/settings/Profile.h"
#include "dialogs/BreakpointDialog.h"
#include "dialogs/FileDialogs.h"
#include "dialogs/PreferencesDialog.h"
#include "panels/DisassemblyPage.h"
#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "shell/Launcher.h"
#include "widgets/FindBar.h"
#include "widgets/Icons.h"
#include "widgets/SourceView.h"

#include <QMainWindow>
#include <QMenuBar>

namespace warpglass::ui {

using client::SessionState;

Actions::Actions(QMainWindow& window, client::DebugSession& session, client::Profile& profile, Launcher& launcher,
                 SourceArea& sources, const ProgramSources& programSources)
    : m_window(window), m_session(session), m_profile(profile), m_launcher(launcher), m_sources(sources),
      m_programSources(programSources) {
    addFileMenu();
    addEditMenu();
    auto* debug = m_window.menuBar()->addMenu(tr("&Debug"));
    addRunActions(debug);
    add(
        debug, "build", tr("Build"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, [this] { m_launcher.build(); },
        [this] { return m_session.state() == SessionState::Idle; });
    debug->addSeparator();
    addStepActions(debug);
    addBackwardActions(debug->addMenu(tr("Go Back in a Recording")));
    debug->addSeparator();
    addBreakpointActions(debug->addMenu(tr("&Breakpoints")));
    debug->addSeparator();
    add(
        debug, "capture", tr("Capture the &Grid…"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] { emit captureWanted(); },
        [this] { return m_sources.tabs().currentView() != nullptr && !m_session.capabilities().detaches; });
    addToolActions(debug);
    add(debug, "doctor", tr("Doctor"), Qt::CTRL | Qt::SHIFT | Qt::Key_D, [this] { emit doctorWanted(); });

    const auto& all = *this;
    m_sources.setContextActions({all["toggleBreakpoint"], all["editBreakpoint"], all["enableBreakpoint"],
                                 all["runToCursor"], all["runBackToCursor"], all["lineHistory"], all["originAtCursor"],
                                 all["addWatch"], all["addWarpWatch"], all["showArrayAtCursor"], all["capture"],
                                 all["openInEditor"]});
    connect(&m_session, &client::DebugSession::stateChanged, this, &Actions::refresh);
    connect(&m_session, &client::DebugSession::focusChanged, this, &Actions::refresh);
    connect(&m_sources.tabs(), &QTabWidget::currentChanged, this, &Actions::refresh);
    refresh();
}

QAction* Actions::operator[](const char* name) const {
    return m_window.findChild<QAction*>(name, Qt::FindDirectChildrenOnly);
}

QAction* Actions::add(QMenu* menu, const char* name, const QString& text, const QKeySequence& key,
                      const std::function<void()>& run, Condition possible) {
    auto* action = m_window.addAction(text, key);
    action->setObjectName(name);
    action->setShortcutContext(Qt::ApplicationShortcut);
    if (!key.isEmpty())
        action->setToolTip(action->toolTip() + " (" + key.toString(QKeySequence::NativeText) + ')');
    connect(action, &QAction::triggered, this, run);
    menu->addAction(action);
    if (possible)
        m_conditions.emplace_back(action, std::move(possible));
    return action;
}

void Actions::addForSource(QMenu* menu, const char* name, const QString& text, const QKeySequence& key,
                           const std::function<void()>& run) {
    add(menu, name, text, key, run, [this] { return m_sources.tabs().currentView() != nullptr; });
}

void Actions::refresh() {
    for (const auto& [action, possible] : m_conditions)
        action->setEnabled(possible());
    (*this)["stop"]->setText(m_session.capabilities().detaches ? tr("De&tach") : tr("S&top"));
    (*this)["stop"]->setToolTip(m_session.capabilities().detaches ? tr("Detach, and leave it running (Shift+F5)")
                                                                  : tr("Stop (Shift+F5)"));
    const bool continues = m_session.capabilities().runsProgram || m_session.capabilities().canStep;
    for (const char* name : {"runBackToCursor", "lineHistory", "originAtCursor"})
        (*this)[name]->setVisible(m_session.capabilities().canStepBack);
    (*this)["run"]->setText(continues ? tr("&Continue") : tr("&Start"));
    (*this)["run"]->setToolTip(continues ? tr("Continue to the next warp at a breakpoint (F5)") : tr("Start (F5)"));
}

void Actions::addFileMenu() {
    auto* menu = m_window.menuBar()->addMenu(tr("&File"));
    const auto runsNoProgram = [this] { return !m_session.capabilities().runsProgram; };
    const auto addWhileNoProgram = [&](const char* name, const QString& text, const QKeySequence& key,
                                       void (Launcher::*run)()) {
        add(menu, name, text, key, std::bind_front(run, &m_launcher), runsNoProgram);
    };
    addWhileNoProgram("newProgram", tr("Debug a &Program…"), Qt::CTRL | Qt::Key_N, &Launcher::configureNew);
    addWhileNoProgram("newScript", tr("Debug a P&ython Script…"), {}, &Launcher::chooseScript);
    addWhileNoProgram("openProject", tr("Open a Pro&ject…"), {}, &Launcher::chooseProject);
    const auto import = [this] {
        const auto* view = m_sources.tabs().currentView();
        m_launcher.chooseImport(view != nullptr ? view->path() : "");
    };
    add(menu, "import", tr("Import a &launch.json…"), {}, import, runsNoProgram);
    add(menu, "configure", tr("&Configurations…"), Qt::CTRL | Qt::Key_E, [this] {
        m_launcher.configure();
    })->setIcon(icon(Glyph::Configure));
    addWhileNoProgram("attach", tr("&Attach to a Process…"), Qt::CTRL | Qt::ALT | Qt::Key_P, &Launcher::attach);
    addWhileNoProgram("catchCrash", tr("Run and Catch a GPU Cras&h"), {}, &Launcher::catchCrash);
    menu->addSeparator();
    addWhileNoProgram("addTarget", tr("Add a Targ&et…"), {}, &Launcher::addTarget);
    addWhileNoProgram("editTarget", tr("Ed&it the Target…"), {}, &Launcher::editTarget);
    menu->addSeparator();
    addWhileNoProgram("openDump", tr("Open a GPU &Dump…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, &Launcher::chooseDump);
    addWhileNoProgram("openTargetDump", tr("Open a Dump o&n the Target…"), {}, &Launcher::chooseDumpOnTarget);
    addWhileNoProgram("openSample", tr("Open the Sa&mple Recording"), {}, &Launcher::openSample);
    add(
        menu, "saveDump", tr("&Save a GPU Dump…"), {}, [this] { m_launcher.saveDump(); },
        [this] { return m_session.state() == SessionState::Stopped && m_session.capabilities().canSaveDump; });
    addWhileNoProgram("openRecording", tr("Open a Recording…"), {}, &Launcher::chooseRecording);
    add(
        menu, "saveRecording", tr("Sa&ve the Recording…"), Qt::CTRL | Qt::Key_S, [this] { m_launcher.saveRecording(); },
        [this] { return m_session.canMoveBack(); });
    menu->addSeparator();
    add(menu, "openSource", tr("&Open a Source File…"), Qt::CTRL | Qt::Key_O, [this] {
        chooseFile(&m_window, tr("Open a Source File"), tr("CUDA and C++ (*.cu *.cuh *.cpp *.cc *.cxx *.c *.h *.hpp)"),
                   [this](const QString& path) { m_sources.showPlace(path, 0); });
    });
    add(menu, "closeSource", tr("Close the &Tab"), Qt::CTRL | Qt::Key_W,
        [this] { m_sources.tabs().closeTab(m_sources.tabs().currentIndex()); });
    menu->addSeparator();
    add(menu, "preferences", tr("P&references…"), Qt::CTRL | Qt::Key_Comma,
        [this] { editPreferences(&m_window, m_profile); });
    add(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { m_window.close(); });
}

void Actions::addEditMenu() {
    auto* menu = m_window.menuBar()->addMenu(tr("&Edit"));
    const auto atCursor = [this] { return m_sources.tabs().currentView()->expressionAtCursor(); };
    auto& find = m_sources.findBar();
    addForSource(menu, "find", tr("&Find…"), Qt::CTRL | Qt::Key_F, [&find] { find.open(); });
    addForSource(menu, "findNext", tr("Find &Next"), Qt::Key_F3, [&find] { find.findNext(); });
    addForSource(menu, "findPrevious", tr("Find &Previous"), Qt::SHIFT | Qt::Key_F3, [&find] { find.findPrevious(); });
    addNavigationActions(menu);
    addForSource(menu, "openInEditor", tr("Open in the &Editor"), Qt::Key_F4, [this] { openInEditor(); });
    menu->addSeparator();
    addForSource(menu, "addWatch", tr("Add to &Watch"), Qt::SHIFT | Qt::Key_F9,
                 [this, atCursor] { m_profile.addWatch(atCursor()); });
    addForSource(menu, "addWarpWatch", tr("Add to W&arp Watch"), Qt::CTRL | Qt::SHIFT | Qt::Key_W,
                 [this, atCursor] { m_profile.addWarpWatch(atCursor()); });
    addForSource(menu, "showArrayAtCursor", tr("Show as a &Table, Plot or Image"), Qt::CTRL | Qt::SHIFT | Qt::Key_A,
                 [this, atCursor] { emit arrayWanted(atCursor()); });
}

void Actions::addRunActions(QMenu* menu) {
    const auto is = [this](SessionState state) { return m_session.state() == state; };
    const auto run = [this] { m_session.canMove() ? m_session.proceed() : m_launcher.start(); };
    add(menu, "run", {}, Qt::Key_F5, run, [is] {
        return is(SessionState::Idle) || is(SessionState::Stopped);
    })->setIcon(icon(Glyph::Run));
    add(
        menu, "continueAll", tr("Continue &All Warps"), Qt::Key_F6, [this] { m_session.continueAll(); },
        [this] { return m_session.canMove(); })
        ->setIcon(icon(Glyph::ContinueAll));
    auto* pause = add(
        menu, "pause", tr("&Pause"), Qt::CTRL | Qt::Key_F6, [this] { m_session.pause(); },
        [this] { return m_session.canPause(); });
    pause->setIcon(icon(Glyph::Pause));
    pause->setShortcuts({pause->shortcut(), Qt::Key_Pause, Qt::CTRL | Qt::ALT | Qt::Key_Pause});
    const auto underWay = [is] { return !is(SessionState::Idle) && !is(SessionState::Stopping); };
    add(
        menu, "stop", tr("S&top"), Qt::SHIFT | Qt::Key_F5, [this] { m_session.stop(); }, underWay)
        ->setIcon(icon(Glyph::Stop));
    add(menu, "restart", tr("&Restart"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5, [this] {
        m_launcher.restart();
    })->setIcon(icon(Glyph::Restart));
}

void Actions::addToolActions(QMenu* menu) {
    add(menu, "findBug", tr("Find the Bug"), Qt::CTRL | Qt::Key_F5, [this] { m_launcher.startTool(Tool::Diagnose); });
    add(menu, "findNan", tr("Find the First NaN"), {}, [this] { m_launcher.startTool(Tool::DiagnoseNans); });
    add(menu, "trace", tr("Trace"), Qt::CTRL | Qt::Key_T, [this] { m_launcher.startTool(Tool::Trace); });
    auto* checks = menu->addMenu(tr("C&heck with Compute Sanitizer"));
    for (const auto& [tool, text] : {std::pair(Tool::Memcheck, tr("&Memory Accesses (memcheck)")),
                                     {Tool::Racecheck, tr("&Races in Shared Memory (racecheck)")},
                                     {Tool::Initcheck, tr("&Uninitialised Memory (initcheck)")},
                                     {Tool::Synccheck, tr("&Barriers and Masks (synccheck)")}})
        add(checks, std::string(nameOf(tool)).c_str(), text, {},
            [this, chosen = tool] { m_launcher.startTool(chosen); });
}

void Actions::addStepActions(QMenu* menu) {
    const auto live = [this] { return m_session.canMove(); };
    const auto addStep = [&](const char* name, const QString& text, const QKeySequence& key, StepKind kind,
                             Glyph glyph) {
        const auto step = [this, kind] {
            if (m_session.state() == SessionState::Idle)
                return m_launcher.startAtMain();
            const bool isInCode = qobject_cast<DisassemblyPage*>(m_sources.tabs().currentWidget()) != nullptr;
            m_session.step(!isInCode || kind == StepKind::Out ? kind
                           : kind == StepKind::Over           ? StepKind::OverInstruction
                                                              : StepKind::IntoInstruction,
                           m_profile.settings().justMyCode);
        };
        const auto isPossible = [this, starts = kind == StepKind::Over || kind == StepKind::Into] {
            return m_session.canMove() || (starts && m_session.state() == SessionState::Idle);
        };
        add(menu, name, text, key, step, isPossible)->setIcon(icon(glyph));
    };
    addStep("stepOver", tr("Step &Over"), Qt::Key_F10, StepKind::Over, Glyph::StepOver);
    addStep("stepInto", tr("Step &Into"), Qt::Key_F11, StepKind::Into, Glyph::StepInto);
    addStep("stepOut", tr("Step O&ut"), Qt::SHIFT | Qt::Key_F11, StepKind::Out, Glyph::StepOut);
    addStep("stepInstruction", tr("Step an Instruction"), Qt::ALT | Qt::Key_F11, StepKind::IntoInstruction,
            Glyph::Blank);
    const auto runToCursor = [this] {
        const auto* view = m_sources.tabs().currentView();
        m_session.runTo(view->path().toStdString(), view->cursorLine());
    };
    add(menu, "runToCursor", tr("Ru&n to Cursor"), Qt::CTRL | Qt::Key_F10, runToCursor,
        [this, live] { return live() && m_sources.tabs().currentView() != nullptr; });
    addSwitch(menu, "justMyCode", tr("&Just My Code"),
              [](client::Settings& settings) -> bool& { return settings.justMyCode; });
    menu->addSeparator();

    const auto stopped = [this] { return m_session.state() == SessionState::Stopped; };
    add(
        menu, "nextWarp", tr("Next &Warp"), Qt::Key_F8, [this] { m_session.focusWarp(Direction::Next); }, stopped)
        ->setIcon(icon(Glyph::Next));
    add(
        menu, "previousWarp", tr("Pre&vious Warp"), Qt::SHIFT | Qt::Key_F8,
        [this] { m_session.focusWarp(Direction::Previous); }, stopped)
        ->setIcon(icon(Glyph::Previous));
    add(
        menu, "chooseFocus", tr("Choose the &Focus"), Qt::CTRL | Qt::Key_L, [this] { emit focusBarWanted(); }, stopped);
}

void Actions::addBackwardActions(QMenu* menu) {
    const auto inRecording = [this] { return m_session.canMoveBack(); };
    const auto stepOver = [this] {
        m_session.canMoveBack() ? m_session.stepBack(StepKind::Over) : m_launcher.offerToRecord();
    };
    add(menu, "stepBack", tr("Step &Back"), Qt::ALT | Qt::Key_BracketLeft, stepOver, [this] {
        return m_session.canMove() && m_session.focus().gpu &&
               (m_session.canMoveBack() || std::holds_alternative<origin::Launched>(m_session.origin()));
    })->setIcon(icon(Glyph::StepBack));
    add(
        menu, "stepBackInto", tr("Step Back &Into"), Qt::CTRL | Qt::Key_BracketLeft,
        [this] { m_session.stepBack(StepKind::Into); }, inRecording);
    add(
        menu, "stepBackOut", tr("Step Back &Out"), Qt::CTRL | Qt::ALT | Qt::Key_BracketLeft,
        [this] { m_session.stepBack(StepKind::Out); }, inRecording);
    add(
        menu, "continueBack", tr("&Continue Backward"), Qt::ALT | Qt::Key_F5, [this] { m_session.continueBack(); },
        inRecording)
        ->setIcon(icon(Glyph::RunBack));

    const auto view = [this] { return m_sources.tabs().currentView(); };
    const auto inSource = [inRecording, view] { return inRecording() && view() != nullptr; };
    add(
        menu, "runBackToCursor", tr("&Run Back to Cursor"), Qt::CTRL | Qt::SHIFT | Qt::Key_F10,
        [this, view] { m_session.runBackTo(view()->path().toStdString(), view()->cursorLine()); }, inSource);
    add(
        menu, "lineHistory", tr("&History of This Line"), Qt::CTRL | Qt::Key_H,
        [this, view] {
            emit historyWanted(
                {view()->expressionAtCursor().toStdString(), view()->path().toStdString(), view()->cursorLine()});
        },
        inSource);
    add(
        menu, "originAtCursor", tr("&Where Did This Come From?"), Qt::CTRL | Qt::Key_J,
        [this, view] { emit originWanted(view()->expressionAtCursor()); }, inSource);
}

void Actions::addBreakpointActions(QMenu* menu) {
    auto& list = m_session.breakpoints();
    addForSource(menu, "toggleBreakpoint", tr("Toggle &Breakpoint"), Qt::Key_F9,
                 [this] { m_sources.toggleBreakpoint(); });
    addForSource(menu, "editBreakpoint", tr("Breakpoint's Threads and Con&dition…"), Qt::ALT | Qt::Key_F9,
                 [this, &list] { editBreakpoint(&m_window, list, *m_sources.breakpointAtCursor()); });
    const auto flip = [this, &list] {
        auto breakpoint = *m_sources.breakpointAtCursor();
        breakpoint.enabled = !breakpoint.enabled;
        list.update(breakpoint);
    };
    addForSource(menu, "enableBreakpoint", tr("&Enable or Disable Breakpoint"), Qt::CTRL | Qt::Key_F9, flip);
    add(menu, "breakOnKernel", tr("Break on a &Kernel…"), Qt::CTRL | Qt::Key_B,
        [this, &list] { editBreakpoint(&m_window, list, {.kind = BreakpointKind::Function}); });
    add(menu, "breakOnWrite", tr("Break on a Write to &Memory…"), Qt::CTRL | Qt::ALT | Qt::Key_B,
        [this, &list] { editBreakpoint(&m_window, list, {.kind = BreakpointKind::Write}); });
    addSettingSwitch(menu, "breakOnLaunch", tr("Break on Every &Launch"), BreakpointKind::EveryLaunch);
    addSettingSwitch(menu, "breakOnApiError", tr("Break on API Errors"), BreakpointKind::ApiError);
    addSettingSwitch(menu, "breakOnThrow", tr("Break on a C++ Throw"), BreakpointKind::Throw);
}

/// Adds a checkable action for a kind of breakpoint of which there is at most one.
void Actions::addSettingSwitch(QMenu* menu, const char* name, const QString& text, BreakpointKind kind) {
    auto& list = m_session.breakpoints();
    const auto existing = [&list, kind] {
        const auto found = std::ranges::find(list.all(), kind, &Breakpoint::kind);
        return found == list.all().end() ? std::nullopt : std::optional(*found);
    };
    auto* action = add(menu, name, text, {}, [&list, kind, existing] {
        const auto was = existing();
        if (was)
            list.remove(was->id);
        if (!was || !was->enabled)
            list.add({.kind = kind});
    });
    action->setCheckable(true);
    const auto follow = [action, existing] { action->setChecked(existing() && existing()->enabled); };
    connect(&list, &client::BreakpointList::changed, action, follow);
    follow();
}

void Actions::addSwitch(QMenu* menu, const char* name, const QString& text, bool& (*flag)(client::Settings&)) {
    auto* action = add(menu, name, text, {}, [this, flag] {
        m_profile.edit([flag](client::Settings& settings) { flag(settings) = !flag(settings); });
    });
    action->setCheckable(true);
    const auto follow = [this, action, flag] {
        auto settings = m_profile.settings();
        action->setChecked(flag(settings));
    };
    connect(&m_profile, &client::Profile::changed, action, follow);
    follow();
}

} // namespace warpglass::ui
