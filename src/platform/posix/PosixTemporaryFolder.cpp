#include "platform/TemporaryFolder.h"

#include "base/Text.h"
#include "model/Launch.h"
#include "platform/Process.h"
#include "platform/ProcessTable.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

/// No person would name a folder like this. That matters because `sweep` removes empty folders with this prefix.
constexpr std::string_view folderPrefix = "warpglass-agent-tmp.";
constexpr std::string_view uniquePart = "XXXXXX";
constexpr int mostAttempts = 100;
/// The folder's owner locks this file with `lockf`, whose lock ends with that process. A `flock` would live on in a
/// child that has been forked and is still starting, and `sweep` would then spare the folder of a killed agent.
constexpr auto lockName = "owner.lock";
constexpr auto extraFoldersName = "entrusted";

std::string temporaryParent() {
    const auto named = environmentValue("TMPDIR");
    return named.starts_with('/') && shellQuote(named) == named && isFolder(named) ? named : "/tmp";
}

/// The driver puts its helper program into TMPDIR/PID/sessionN and never removes it. A folder named by a number could
/// also be the user's, so this removes only that one file, and then the folders that have become empty.
void removeDriversHelper(const Path& folder) {
    for (const auto& session : isOwnFolder(folder) ? entriesOf(folder, "session") : std::vector<Path>()) {
        if (!isOwnFolder(session))
            continue;
        ::unlink((session / "NvDebugAgent").c_str());
        if (::rmdir(session.c_str()) == 0)
            ::rmdir(folder.c_str());
    }
}

/// Every cuda-gdb makes a folder in `shared` at once, even one that is only asked for its version. That folder stays
/// behind, empty, if the process is killed while it starts.
void removeEmptyFoldersOfEndedCudaGdbs(const Path& shared) {
    for (const auto& folder : entriesOf(shared)) {
        const auto id = parseNumber<pid_t>(folder.filename().native());
        if (id && isOwnFolder(folder) && isDeadOrDying(*id))
            ::rmdir(folder.c_str());
    }
}

/// Removes TMPDIR/cuda-dbg/PID. The folder cuda-dbg itself stays, because another cuda-gdb may be about to use it.
void removeCudaGdbsFiles(const Path& cudaGdbsOwn) {
    std::error_code ignored;
    if (isOwnFolder(cudaGdbsOwn))
        std::filesystem::remove_all(cudaGdbsOwn, ignored);
    const auto shared = cudaGdbsOwn.parent_path();
    removeDriversHelper(shared.parent_path() / cudaGdbsOwn.filename());
    removeEmptyFoldersOfEndedCudaGdbs(shared);
}

/// Removes the lock file last. If this process is killed midway, the folder then either has its lock or is empty.
void removeWithEntrusted(const Path& folder) {
    std::error_code ignored;
    if (const auto entrusted = std::filesystem::read_symlink(folder / extraFoldersName, ignored); !entrusted.empty())
        removeCudaGdbsFiles(entrusted);
    for (const auto& entry : entriesOf(folder, "")) {
        if (entry.filename() != lockName)
            std::filesystem::remove_all(entry, ignored);
    }
    std::filesystem::remove_all(folder, ignored);
}

bool looksMadeByUs(const Path& folder) {
    std::error_code ignored;
    return folder.filename().native().size() == folderPrefix.size() + uniquePart.size() &&
           (std::filesystem::status(folder, ignored).permissions() & std::filesystem::perms::all) ==
               std::filesystem::perms::owner_all;
}

} // namespace

Result<std::unique_ptr<TemporaryFolder>> TemporaryFolder::create() {
    const auto parent = temporaryParent();
    const auto refusal = [&] {
        return failure(concat("Cannot make a temporary folder in ", parent, ": ", lastError(), "."));
    };
    // Until the new folder is locked, another process's `sweep` may treat it as abandoned and remove it.
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        auto name = concat(parent, "/", folderPrefix, uniquePart);
        if (::mkdtemp(name.data()) == nullptr)
            return refusal();
        const Path folder = name;
        auto lock = openForAppending(folder / lockName);
        if (!lock && errno != ENOENT) {
            const auto refused = refusal();
            ::rmdir(folder.c_str());
            return refused;
        }
        std::ignore = ::lockf(lock.number(), F_LOCK, 0);
        if (platform::exists(folder / lockName))
            return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(folder, std::move(lock)));
    }
    return refusal();
}

TemporaryFolder::~TemporaryFolder() {
    removeWithEntrusted(m_path);
}

void TemporaryFolder::sweep() {
    for (const auto& folder : entriesOf(temporaryParent(), folderPrefix)) {
        if (!isOwnFolder(folder))
            continue;
        const FileDescriptor lock(::open((folder / lockName).c_str(), O_RDWR | O_CLOEXEC));
        if (lock && ::lockf(lock.number(), F_TLOCK, 0) == 0)
            removeWithEntrusted(folder);
        else if (!lock && looksMadeByUs(folder))
            ::rmdir(folder.c_str()); // This removes the folder only if it is empty.
    }
    removeEmptyFoldersOfEndedCudaGdbs(Path(temporaryParent()) / "cuda-dbg");
}

void TemporaryFolder::alsoRemove(const Path& folder, const Path& cudaGdbsOwn) {
    static_cast<void>(platform::link(cudaGdbsOwn, folder / extraFoldersName));
}

} // namespace warpglass::platform
