#include "agent/Agent.h"
#include "base/Base64.h"
#include "inspect/LaneReader.h"
#include "protocol/CaptureMessages.h"
#include "protocol/MemoryMessages.h"

namespace warpglass::agent {

Result<Snapshot> snapshotOf(engine::Engine& session, const SnapshotRequest& request) {
    WG_TRY(stop, session.inspection());
    return stop->snapshot(request);
}

void addInspectionHandlers(Router& router, Agent& agent) {
    using namespace protocol;
    using engine::Engine;
    agent.onSession<SetFocus>(router, [](Engine& session, const auto& request) { return session.moveFocus(request); });
    agent.onSession<FocusWarp>(router, [](Engine& session, const auto& request) -> Result<Focus> {
        WG_TRY(stop, session.inspection());
        return stop->focusWarp(request.direction);
    });
    agent.onSession<TakeSnapshot>(router,
                                  [](Engine& session, const auto& request) { return snapshotOf(session, request); });
    agent.onSession<ReadLanes>(router, [&wire = agent.wire()](Engine& session, LanesRequest request) -> Status {
        WG_TRY(stop, session.inspection());
        if (request.plainLocals) {
            WG_TRY(snapshot, stop->snapshot({.locals = true}));
            request.expressions = inspect::plainLocals(snapshot.locals);
            wire.emitEvent(RowsEvent{wire.currentRequest(), {}, request.expressions});
        }
        return stop->lanes(request, [&](std::vector<LaneRow> rows) {
            wire.emitEvent(RowsEvent{wire.currentRequest(), std::move(rows)});
        });
    });
    agent.onSession<ReadMemory>(router,
                                [&wire = agent.wire()](Engine& session, const auto& request) -> Result<MemoryRead> {
                                    WG_TRY(stop, session.inspection());
                                    return stop->readMemory(request, [&](std::string bytes) {
                                        wire.emitEvent(BytesEvent{wire.currentRequest(), std::move(bytes)});
                                    });
                                });
    agent.onSession<WriteMemory>(router, [](Engine& session, const WriteMemory& request) -> Status {
        const auto bytes = fromBase64(request.data);
        return bytes ? session.writeMemory(request.space, request.address, *bytes) : badInput("data must be Base64.");
    });
    agent.onSession<Assign>(
        router, [](Engine& session, const auto& request) { return session.assign(request.expression, request.value); });
    agent.onSession<TakeCapture>(router, [](Engine& session, const auto&) { return session.finishCapture(); });
    agent.onSession<SaveDump>(router,
                              [](Engine& session, const auto& request) { return session.saveDump(request.path); });
}

} // namespace warpglass::agent
