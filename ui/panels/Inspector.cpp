#include "panels/Inspector.h"

namespace warpglass::ui {

using client::DebugSession;
using client::SessionState;

StopView::StopView(Inspector& inspector, QWidget* parent) : QWidget(parent), m_inspector(inspector) {
    m_inspector.m_views << this;
}

void StopView::setOnScreen(bool onScreen) {
    m_onScreen = onScreen;
    m_inspector.m_refreshTimer.start();
}

DebugSession& StopView::session() const {
    return m_inspector.m_session;
}

void StopView::requestRefresh() {
    m_current = false;
    m_inspector.m_refreshTimer.start();
}

QString StopView::idleText(const QString& content) const {
    if (session().state() == SessionState::Running)
        return tr("The program is running. Pause it, or wait for a breakpoint, to see %1.").arg(content);
    return tr("Stop at a breakpoint or open a GPU dump to see %1.").arg(content);
}

Inspector::Inspector(DebugSession& session) : m_session(session) {
    m_refreshTimer.setSingleShot(true);
    m_clearTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &Inspector::refresh);
    connect(&m_clearTimer, &QTimer::timeout, this, [this] {
        for (const auto& view : m_views) {
            if (view)
                view->clear();
        }
    });
    connect(&session, &DebugSession::stateChanged, this, &Inspector::followState);
    connect(&session, &DebugSession::outdated, this, [this] {
        m_readable = false;
        m_views.removeAll(nullptr);
        for (const auto& view : m_views) {
            view->m_current = false;
            view->markStale();
        }
    });
    connect(&session, &DebugSession::invalidated, this, [this] {
        m_readable = true;
        refresh();
    });
}

void Inspector::followState() {
    constexpr int longestStepMs = 1000;
    if (m_session.state() == SessionState::Stopped)
        m_clearTimer.stop();
    else
        m_clearTimer.start(m_session.state() == SessionState::Running ? longestStepMs : 0);
}

void Inspector::refresh() {
    if (!m_readable)
        return;
    SnapshotRequest request;
    std::vector<Requester> requesters;
    std::vector<StopView*> separateReaders;
    for (const auto& view : m_views) {
        if (!view || !view->m_onScreen || std::exchange(view->m_current, true))
            continue;
        const auto firstWatch = std::ssize(request.watches);
        if (view->prepare(request))
            requesters.push_back({view, firstWatch, std::ssize(request.watches)});
        else
            separateReaders.push_back(view);
    }
    if (!requesters.empty())
        m_session.snapshot(request, this, [requesters](const Snapshot& snapshot) { distribute(requesters, snapshot); });
    for (auto* view : separateReaders)
        view->readSeparately();
}

void Inspector::distribute(const std::vector<Requester>& requesters, const Snapshot& snapshot) {
    for (const auto& [view, firstWatch, endWatch] : requesters) {
        if (!view || endWatch > std::ssize(snapshot.watches))
            continue;
        auto share = snapshot;
        share.watches.assign(snapshot.watches.begin() + firstWatch, snapshot.watches.begin() + endWatch);
        view->present(share);
    }
}

} // namespace warpglass::ui
