#pragma once

#include "debugger/Types.h"

#include <map>
#include <set>

namespace warpglass::debugger {

class Inferior;
class MiChannel;

/// Stops that cuda-gdb has as settings, not as breakpoints.
struct StopSettings {
    bool atKernelEntry = false;
    bool atApiError = false;
    bool announceLaunches = false; ///< Costs about 1 ms a launch.

    bool operator==(const StopSettings&) const = default;
};

class Breakpoints {
public:
    Breakpoints(MiChannel& channel, const Inferior& inferior) : m_channel(channel), m_inferior(inferior) {}

    /// Inserts it bare. Given with a condition on device variables, cuda-gdb answers `^done` and inserts nothing.
    Result<Installed> insertAtLine(const std::string& file, int line);
    /// cuda-gdb finds a kernel template only without its namespace. So a scoped name that it does not know is inserted
    /// without the scope, and may then bind to functions of other scopes too.
    Result<Installed> insertAtFunction(const std::string& function);
    /// The code must be in memory.
    Result<Installed> insertAtAddress(std::uint64_t address);

    /// cuda-gdb keeps the condition, and tries it again on each location as the code is loaded.
    Result<Installed> setCondition(BreakpointNumber number, const std::string& condition);
    /// What cuda-gdb objects to in a condition that it marked invalid at an address; empty when it no longer says.
    Result<std::string> explainCondition(const Installed& breakpoint, std::uint64_t address);
    Status setEnabled(BreakpointNumber number, bool enabled);
    /// `index` is its place in `Installed::locations`. For a sole location, cuda-gdb switches the whole breakpoint.
    Status setLocationEnabled(BreakpointNumber number, std::size_t index, bool enabled);
    Status remove(BreakpointNumber number);
    Result<std::vector<Installed>> list();

    /// Breakpoints on functions for our own purposes, which `list` leaves out. Gives those that cuda-gdb has taken.
    Result<std::set<BreakpointNumber>> insertUnlisted(const std::vector<std::string>& functions);
    Result<std::set<std::uint64_t>> addressesOf(const std::set<BreakpointNumber>& numbers);

    Status apply(const StopSettings& settings);

    /// Whether a location only stands in for device code: it is in what nvcc compiles for the host in place of a kernel
    /// or a `__device__` function, in the host code round a device lambda, or in a later function altogether.
    Result<bool> isStandIn(const CodeLocation& location, int askedLine);

private:
    struct FunctionFacts {
        bool deviceDummy = false;
        int firstLine = 0;
        std::string hostFile; ///< The program or library that it is in; empty for device code.
    };

    Result<Installed> insert(const std::string& place);
    Result<std::vector<Installed>> listAll();
    static bool isAddedByNvcc(const CodeLocation& location);
    Result<FunctionFacts> lookUp(const CodeLocation& location);
    /// The lines of a source that have device code, in that host file and in those that were asked about earlier.
    /// An empty `hostFile` means the program.
    const std::set<int>& deviceLinesOf(const std::string& source, const std::string& hostFile);

    MiChannel& m_channel;
    const Inferior& m_inferior;
    StopSettings m_settings;
    std::set<BreakpointNumber> m_unlisted;
    std::map<std::uint64_t, FunctionFacts> m_functions;
    std::set<std::string> m_filesRead;
    std::map<std::string, std::set<int>> m_deviceLines; ///< By the source's file name.
};

} // namespace warpglass::debugger
