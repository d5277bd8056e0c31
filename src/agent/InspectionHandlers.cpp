#include "agent/Agent.h"
#include "core/Base64.h"
#include "protocol/CaptureMessages.h"
#include "protocol/MemoryMessages.h"

namespace warpglass::agent {

void addInspectionHandlers(Router& router, Agent& agent) {
    using namespace protocol;
    using session::Session;
    agent.onSession<SetFocus>(router, [](Session& session, const auto& request) { return session.moveFocus(request); });
    agent.onSession<FocusWarp>(
        router, [](Session& session, const auto& request) { return session.moveFocus(request.direction); });
    agent.onSession<TakeSnapshot>(router,
                                  [](Session& session, const auto& request) { return session.snapshot(request); });
    agent.onSession<ReadLanes>(router, [&wire = agent.wire()](Session& session, LanesRequest request) -> Status {
        if (request.plainLocals) {
            WG_TRY(snapshot, session.snapshot({.locals = true}));
            request.expressions = session::plainLocals(snapshot.locals);
            wire.emitEvent(RowsEvent{wire.currentRequest(), {}, request.expressions});
        }
        return session.lanes(request, [&](std::vector<LaneRow> rows) {
            wire.emitEvent(RowsEvent{wire.currentRequest(), std::move(rows)});
        });
    });
    agent.onSession<ReadMemory>(router, [&wire = agent.wire()](Session& session, const auto& request) {
        return session.readMemory(request, [&](std::string bytes) {
            wire.emitEvent(BytesEvent{wire.currentRequest(), std::move(bytes)});
        });
    });
    agent.onSession<WriteMemory>(router, [](Session& session, const WriteMemory& request) -> Status {
        const auto bytes = fromBase64(request.data);
        return bytes ? session.writeMemory(request.space, request.address, *bytes) : badInput("data must be Base64.");
    });
    agent.onSession<Assign>(router, [](Session& session, const auto& request) {
        return session.assign(request.expression, request.value);
    });
    agent.onSession<TakeCapture>(router, [](Session& session, const auto&) { return session.finishCapture(); });
    agent.onSession<SaveDump>(router,
                              [](Session& session, const auto& request) { return session.saveDump(request.path); });
}

} // namespace warpglass::agent
