#include "models/BreakpointLook.h"

#include "client/Strings.h"

namespace warpglass::ui {
namespace {

QString limitsOf(const Breakpoint& breakpoint) {
    QStringList parts{qt(toCondition(breakpoint.threads)), qt(breakpoint.condition)};
    if (breakpoint.launch)
        parts << QObject::tr("launch %1").arg(*breakpoint.launch);
    if (breakpoint.firstHit > 1)
        parts << QObject::tr("from hit %1").arg(breakpoint.firstHit);
    if (!breakpoint.logMessage.empty())
        parts << QObject::tr("prints \"%1\"").arg(qt(breakpoint.logMessage));
    parts.removeAll("");
    return parts.join("; ");
}

} // namespace

QString BreakpointLook::toolTip() const {
    QStringList lines{state, reason, limits.isEmpty() ? "" : QObject::tr("Only when: %1").arg(limits)};
    lines.removeAll("");
    return lines.join('\n');
}

BreakpointLook lookOf(const Breakpoint& breakpoint, const client::BreakpointList& list) {
    BreakpointLook look{.limits = limitsOf(breakpoint), .state = QObject::tr("Set")};
    const bool logs = !breakpoint.logMessage.empty();
    look.marker = logs ? Marker::Logging : look.limits.isEmpty() ? Marker::Plain : Marker::Limited;
    if (!breakpoint.enabled)
        return {Marker::Disabled, look.limits, QObject::tr("Disabled")};
    const auto* status = list.status(breakpoint.id);
    const auto state = status != nullptr ? status->state : BindState::Waiting;
    const auto reason = status != nullptr ? qt(status->reason) : QObject::tr("It is applied at the next stop.");
    if (state == BindState::Failed || state == BindState::NeverBound)
        return {Marker::Failed, look.limits,
                state == BindState::Failed ? QObject::tr("Failed") : QObject::tr("Never hit"), reason};
    if (state == BindState::Blocked)
        return {Marker::Disabled, look.limits, QObject::tr("Disabled for this GPU"), reason};
    if (state == BindState::Moved)
        return {Marker::Moved, look.limits,
                status->onGpu ? QObject::tr("Moved, and runs on the GPU") : QObject::tr("Moved"), reason, status->line};
    if (!list.isRunning())
        return look;
    if (state == BindState::Waiting)
        return {Marker::Waiting, look.limits, QObject::tr("Waiting"), reason};
    if (status->onGpu)
        return {logs ? Marker::Logging : Marker::OnGpu, look.limits, QObject::tr("Runs on the GPU"), reason};
    return {look.marker, look.limits, QObject::tr("Bound"), reason};
}

} // namespace warpglass::ui
