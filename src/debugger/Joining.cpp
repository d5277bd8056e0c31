// The part of `Debugger` that joins a program which it has not started, and leaves it again.

#include "core/Text.h"
#include "debugger/Debugger.h"
#include "debugger/MiChannel.h"
#include "log/Log.h"
#include "os/ProcessTable.h"

#include <algorithm>

namespace warpglass::debugger {

using namespace std::chrono_literals;

Result<Halt> Debugger::awaitAttach() {
    if (auto halt = awaitHalt(); halt || halt.error().kind != ErrorKind::WrongState) {
        if (halt && halt->cause != Halt::Cause::GpuException)
            halt->cause = Halt::Cause::Interrupt;
        return halt;
    }
    return failure(concat("cuda-gdb could not attach. ", trim(m_saidAtStart)));
}

Status Debugger::connect() {
    const auto& server = m_setup.server;
    // By default cuda-gdb tries a port that refuses for 15 s more.
    WG_CHECK(m_channel->run("-gdb-set tcp auto-retry off"));
    WG_CHECK(m_channel->run("-gdb-set remotetimeout 10"));
    if (!server.sysroot.empty())
        WG_CHECK(m_channel->run("-gdb-set sysroot " + os::absolute(server.sysroot).native()));
    WG_TRY(reply, m_channel->runInterruptibly("-target-select remote tcp:" + server.address));
    if (!reply.succeeded)
        return failure(
            concat("cuda-gdb could not connect to cuda-gdbserver at ", server.address, ". ", reply.message()));
    WG_CHECK(awaitHalt());
    return Done{};
}

/// Passes over all other events. Fails with `WrongState` when there is no process.
Result<Halt> Debugger::awaitHalt() {
    while (true) {
        while (const auto event = takeEvent()) {
            if (const auto* halt = std::get_if<Halt>(&*event))
                return *halt;
        }
        if (m_inferior.id() == 0)
            return Error{ErrorKind::WrongState, "The program has ended."};
        WG_CHECK(m_channel->awaitRecord());
    }
}

Status Debugger::detach() {
    m_setup.processId = 0;
    m_channel->insistFor(20s);
    while (takeEvent()) {
    }
    // A command that resumes it may have been sent, and abandoned before its answer.
    if (!m_runByConsole) {
        WG_TRY(reply, m_channel->run("-thread-info"));
        m_running = std::ranges::any_of(reply.results["threads"].items,
                                        [](const mi::Value& thread) { return thread["state"].text == "running"; });
    }
    if (m_running) {
        interrupt();
        WG_CHECK(awaitHalt());
    }
    WG_CHECK(m_guard.lower());
    WG_CHECK(m_channel->runAll({consoleCommand("delete")}));
    // An interrupt that another halt overtook is still on its way, and would end a process that nobody traces.
    for (int tries = 0; tries < 3 && os::hasPendingInterrupt(m_inferior.id()); ++tries) {
        WG_CHECK(resume());
        WG_CHECK(awaitHalt());
    }
    // cuda-gdb lets go of the GPU by calling into the driver.
    WG_CHECK(m_channel->run("-gdb-set may-call-functions on"));
    WG_CHECK(m_channel->run("-target-detach"));
    log::info("Detached.");
    return Done{};
}

} // namespace warpglass::debugger
