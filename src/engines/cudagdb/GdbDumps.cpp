#include "engines/cudagdb/GdbDumps.h"

#include "base/Text.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

Result<Halt> GdbDumps::open(const platform::Path& dump) {
    // cuda-gdb takes the path with no quoting, so it gets one that needs none.
    const auto alias = m_scratch / "opened.nvcudmp";
    WG_CHECK(platform::link(dump, alias));
    WG_TRY(reply, m_channel.run("-target-select cudacore " + alias.native()));
    // No `*stopped` follows. The process id that it announces is made up, so those records are not looked at.
    while (m_channel.takeUnsolicited()) {
    }
    auto halt = decodeHalt(reply.results);
    if (halt.cause != Halt::Cause::GpuException) {
        // A dump records no exception for a failed assert.
        const auto& function = halt.selection.frame.function;
        const bool asserted = function == "__assert_fail" || function == "__assertfail";
        halt.cause = asserted ? Halt::Cause::GpuException : Halt::Cause::Interrupt;
        halt.detail = asserted ? "Warp Assert" : "";
    }
    m_threads.adopt(halt.selection);
    return halt;
}

Status GdbDumps::save(const platform::Path& destination) {
    // The dump is written beside its destination, through a path that needs no quoting, and renamed when complete.
    const auto folder = m_scratch / "destination";
    WG_CHECK(platform::link(destination.parent_path(), folder));
    const auto partial = folder / concat(".", m_scratch.filename().native(), ".partial");
    if (!platform::writeFile(partial, ""))
        return badInput(concat("Cannot write in the folder ", destination.parent_path().native(), "."));
    platform::remove(partial);

    WG_CHECK(m_guard.lower());
    const auto replies =
        m_threads.runAndRestore({consoleCommand("generate-core-file --no-cpu --cuda-core-file " + partial.native())});
    Status saved = Done{};
    if (!replies)
        saved = replies.error();
    else if (const auto& reply = replies->front(); !reply.succeeded || !platform::exists(partial))
        saved = badInput(concat("cuda-gdb wrote no dump. ", trim(reply.succeeded ? reply.log : reply.message())));
    else
        saved = platform::rename(partial, destination);
    platform::remove(partial);
    return saved;
}

} // namespace warpglass::cudagdb
