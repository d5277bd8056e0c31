#pragma once

#include "link/InjectedLibrary.h"

namespace warpglass::link {

/// Tells which of the program's launches a grid on the GPU comes from.
///
/// The driver does not say which grid a launch became. So a grid is matched with the launches that may still be
/// running, by its kernel, shape, id and arguments. Several can remain when launches differ in none of those.
/// A grid that was launched on the GPU counts as a part of the host's launch that it descends from.
class LaunchFinder {
public:
    using Launches = std::vector<const inject::Launched*>;

    /// Without the library, launches are numbered as cuda-gdb announces them, and nothing else is known of them.
    LaunchFinder(engine::StopReader& reader, InjectedLibrary* library) : m_reader(reader), m_library(library) {}

    /// Whether the library reports this program's launches, or may yet.
    bool hasLedger() const { return m_library != nullptr; }
    /// Goes on without the ledger, as a grid has turned up though the library has reported no launch.
    void giveUpLedger() { m_library = nullptr; }
    void noteAnnouncement(const KernelLaunched& launch) { m_announced[launch.id] = ++m_totals[launch.name]; }
    /// Drops the arguments that were read at the last halt.
    void forget() { m_arguments.clear(); }

    /// The pointers hold until the program runs on.
    Result<Launches> launchesOf(KernelId grid);
    /// Its possible numbers among the launches of its kernel, counted from 1.
    Result<std::set<unsigned>> ordinalsOf(KernelId grid);
    /// Whether that is one of them. Without a limit, any launch will do.
    Result<bool> mayBe(KernelId grid, std::optional<unsigned> limit);
    /// The host's calls that launched it, the innermost first.
    Result<std::vector<SourcePlace>> callersOf(KernelId grid);

    /// Whether a launch with that number is one of several in a graph that only their order tells apart. The program
    /// must then halt as each grid starts, and `noteStart` be called.
    bool needsStartsFor(unsigned ordinal) const;
    Status noteStart(KernelId grid);

private:
    Result<Kernel> rootOf(KernelId grid);
    Status keepThoseWithItsArguments(KernelId grid, Launches& launches);
    Result<std::string> argumentsOf(KernelId grid, std::size_t size);
    bool haveSameArguments(const inject::Launched& launch, std::string_view arguments) const;

    engine::StopReader& m_reader;
    InjectedLibrary* m_library;
    std::map<KernelId, std::string> m_arguments;
    std::map<std::uint64_t, KernelId> m_started; ///< By the serials of launches in graphs.
    std::map<std::string, unsigned> m_totals;
    std::map<KernelId, unsigned> m_announced;
};

} // namespace warpglass::link
