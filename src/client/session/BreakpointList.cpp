#include "client/session/BreakpointList.h"

#include "client/sources/Anchors.h"

#include <algorithm>

namespace warpglass::client {

const Breakpoint* BreakpointList::find(BreakpointId id) const {
    const auto found = std::ranges::find(m_breakpoints, id, &Breakpoint::id);
    return found == m_breakpoints.end() ? nullptr : &*found;
}

const BreakpointStatus* BreakpointList::status(BreakpointId id) const {
    const auto found = m_statuses.find(id);
    return found == m_statuses.end() ? nullptr : &found->second;
}

BreakpointId BreakpointList::add(Breakpoint breakpoint) {
    const auto id = breakpoint.id = BreakpointId{++m_lastId};
    m_breakpoints.push_back(std::move(breakpoint));
    emit edited();
    emit changed();
    return id;
}

void BreakpointList::update(const Breakpoint& breakpoint) {
    if (const auto found = std::ranges::find(m_breakpoints, breakpoint.id, &Breakpoint::id);
        found != m_breakpoints.end()) {
        const auto before = std::exchange(*found, breakpoint);
        if (before.file != found->file || before.line != found->line)
            found->anchor.clear();
    }
    if (!m_running)
        m_statuses.erase(breakpoint.id);
    emit edited();
    emit changed();
}

void BreakpointList::remove(BreakpointId id) {
    std::erase_if(m_breakpoints, [&](const Breakpoint& each) { return each.id == id; });
    m_statuses.erase(id);
    emit edited();
    emit changed();
}

void BreakpointList::toggle(const Breakpoint& breakpoint) {
    if (find(breakpoint.id) != nullptr)
        remove(breakpoint.id);
    else
        add(breakpoint);
}

void BreakpointList::reset(std::vector<Breakpoint> breakpoints) {
    m_breakpoints = std::move(breakpoints);
    for (auto& breakpoint : m_breakpoints)
        breakpoint.id = BreakpointId{++m_lastId};
    m_statuses.clear();
    emit edited();
    emit changed();
}

void BreakpointList::followEdits(const std::function<QStringList(const std::string&)>& linesOf) {
    const auto before = m_breakpoints;
    std::map<std::string, QStringList> texts;
    for (auto& each : m_breakpoints) {
        if (each.kind != BreakpointKind::Line)
            continue;
        if (!texts.contains(each.file))
            texts[each.file] = linesOf(each.file);
        const auto& lines = texts[each.file];
        if (lines.isEmpty())
            continue;
        if (const int line = followAnchor(lines, each.line, each.anchor); std::exchange(each.line, line) != line)
            m_statuses.erase(each.id);
        each.anchor = anchorAt(lines, each.line);
    }
    if (m_breakpoints != before)
        emit changed();
}

void BreakpointList::setStatus(const BreakpointStatus& status) {
    m_statuses[status.id] = status;
    emit changed();
}

void BreakpointList::forget(BindState state) {
    if (std::erase_if(m_statuses, [&](const auto& entry) { return entry.second.state == state; }) > 0)
        emit changed();
}

void BreakpointList::takeDebuggerEdits(std::vector<Breakpoint> breakpoints) {
    m_breakpoints = std::move(breakpoints);
    emit changed();
}

void BreakpointList::beginRun() {
    m_running = true;
    m_statuses.clear();
    emit changed();
}

void BreakpointList::endRun() {
    m_running = false;
    std::erase_if(m_breakpoints, [](const Breakpoint& each) { return each.kind == BreakpointKind::Console; });
    for (auto& breakpoint : m_breakpoints) {
        if (static_cast<int>(breakpoint.id) < 0)
            breakpoint.id = BreakpointId{++m_lastId};
    }
    std::erase_if(m_statuses, [&](const auto& entry) { return find(entry.first) == nullptr; });
    emit changed();
}

} // namespace warpglass::client
