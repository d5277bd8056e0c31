#include "os/TemporaryFolder.h"

#include "core/Launch.h"
#include "core/Text.h"
#include "os/Process.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpglass::os {
namespace {

constexpr std::string_view folderPrefix = "warpglass-";
constexpr auto lockName = "in-use.lock";
constexpr auto entrustedName = "entrusted";

std::string temporaryParent() {
    const auto named = environmentValue("TMPDIR");
    return named.starts_with('/') && shellQuote(named) == named && isFolder(named) ? named : "/tmp";
}

void removeWithEntrusted(const Path& folder) {
    std::error_code ignored;
    if (const auto entrusted = std::filesystem::read_symlink(folder / entrustedName, ignored); isOwnFolder(entrusted))
        std::filesystem::remove_all(entrusted, ignored);
    std::filesystem::remove_all(folder, ignored);
}

/// The lock file gets its name only once it is held, so that no other process takes a new folder for abandoned.
FileDescriptor lockFolder(const Path& folder) {
    auto lock = openForAppending(folder / "new.lock");
    if (::flock(lock.number(), LOCK_EX) == 0)
        ::rename((folder / "new.lock").c_str(), (folder / lockName).c_str());
    return lock;
}

} // namespace

Result<std::unique_ptr<TemporaryFolder>> TemporaryFolder::create() {
    const auto parent = temporaryParent();
    auto name = concat(parent, "/", folderPrefix, "XXXXXX");
    if (::mkdtemp(name.data()) == nullptr)
        return failure(concat("Cannot make a temporary folder in ", parent, ": ", lastError(), "."));
    return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(name, lockFolder(name)));
}

TemporaryFolder::~TemporaryFolder() {
    removeWithEntrusted(m_path);
}

void TemporaryFolder::sweep() {
    for (const auto& folder : entriesOf(temporaryParent(), folderPrefix)) {
        if (!isOwnFolder(folder))
            continue;
        const FileDescriptor lock(::open((folder / lockName).c_str(), O_RDWR | O_CLOEXEC));
        if (lock && ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0)
            removeWithEntrusted(folder);
    }
}

void TemporaryFolder::entrust(const Path& folder, const Path& cudaGdbsOwn) {
    static_cast<void>(os::link(cudaGdbsOwn, folder / entrustedName));
}

} // namespace warpglass::os
