#include "panels/SourceChanges.h"

#include "client/Strings.h"
#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "widgets/Banners.h"
#include "widgets/SourceView.h"

namespace warpglass::ui {

using client::DebugSession;
using client::SessionState;

SourceChanges::SourceChanges(DebugSession& session, SourceArea& sources)
    : QObject(&sources), m_session(session), m_sources(sources) {
    // An editor may save in several steps, so a change is handled only after a short pause.
    m_debounce.setSingleShot(true);
    m_debounce.setInterval(150);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_debounce, qOverload<>(&QTimer::start));
    connect(&m_debounce, &QTimer::timeout, this, &SourceChanges::followFiles);
    connect(&sources.tabs(), &SourceTabs::opened, this, &SourceChanges::followFiles);
    connect(&sources.tabs(), &QTabWidget::currentChanged, this, &SourceChanges::showBanner);
    connect(&session, &DebugSession::findingAdded, this, &SourceChanges::showBanner);
    connect(&session, &DebugSession::findingsCleared, this, &SourceChanges::showBanner);
    connect(&session, &DebugSession::stateChanged, this, [this] {
        if (m_session.state() == SessionState::Starting || m_session.state() == SessionState::Idle)
            applyEdits();
    });
}

void SourceChanges::applyEdits() {
    m_sources.tabs().reloadChanged();
    m_session.breakpoints().followEdits([this](const std::string& file) { return m_sources.linesOf(file); });
    showBanner();
}

void SourceChanges::followFiles() {
    // The watcher forgets a file that is replaced on disk, so such a file is added again.
    const auto watched = m_watcher.files();
    for (const auto* view : m_sources.tabs().views()) {
        if (!watched.contains(view->path()))
            m_watcher.addPath(view->path());
    }
    if (m_session.state() == SessionState::Idle)
        return applyEdits();
    m_session.sources().checkAgain();
    showBanner();
}

void SourceChanges::showBanner() {
    const auto* view = m_sources.tabs().currentView();
    QString text;
    for (const auto& finding : m_session.findings()) {
        if (view != nullptr && finding.code == FindingCode::SourceChanged && m_sources.isIn(*view, finding.file))
            text = qt(finding.message + ' ' + finding.remedy);
    }
    if (view != nullptr && m_session.state() != SessionState::Idle && m_sources.tabs().hasChanged(*view))
        text = tr("This file was changed during the session. Its earlier text is shown until the session ends. To "
                  "debug the new one, rebuild and restart.");
    const auto show = [&banners = m_sources.banners()](Banners::Topic topic, const QString& warning) {
        if (warning.isEmpty())
            banners.dismiss(topic);
        else if (warning != banners.text(topic))
            banners.post(topic, {Banners::Severity::Warning, warning});
    };
    show(Banners::Topic::Changed, text);
    // The encoding warning is posted once for each visit to the file, so that the user can dismiss it.
    const auto problem = view != nullptr ? m_sources.tabs().decodingProblem(*view) : QString();
    if (std::exchange(m_decodingProblem, problem) != problem)
        show(Banners::Topic::Encoding, problem);
}

} // namespace warpglass::ui
