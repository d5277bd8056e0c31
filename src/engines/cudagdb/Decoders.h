#pragma once

#include "engines/cudagdb/mi/Record.h"
#include "model/Halt.h"
#include "model/Values.h"

/// Converts MI trees to typed values.
namespace warpglass::cudagdb {

Frame decodeFrame(const mi::Value& frame);

/// Returns nothing unless every coordinate is there: cuda-gdb writes "invalid" for those that it was not asked for.
std::optional<LaneFocus> decodeLaneFocus(const mi::Value& focus);

/// Takes the results of `*stopped`, or of the `^connected` that opens a dump.
Halt decodeHalt(const mi::Value& results);
std::optional<Exited> decodeExit(const mi::Value& results);

EngineBreakpoint decodeBreakpoint(const mi::Value& breakpoint);
std::optional<KernelLaunched> decodeLaunch(std::string_view consoleLine);
/// Returns the driver's error name if the line reports a call that failed with a kernel's fault, and otherwise "".
std::string decodeReportedFault(std::string_view consoleLine);
Kernel decodeKernel(const mi::Value& row);

/// The rows of the one table in a `-cuda-info-…` or `-break-list` reply.
const std::vector<mi::Value>& tableRows(const mi::Value& results);

/// What is at an address, from the reply to `info symbol`. Every field is empty where cuda-gdb knows of nothing.
struct SymbolPlace {
    std::string name;
    std::uint64_t offset = 0;
    std::string section;
    std::string file; ///< It is empty while the program is the only file that cuda-gdb has loaded.

    bool isHostCode() const { return section == ".text"; }
    /// Returns the symbol of a device function, which has a section named after it, or "" for anything else.
    std::string deviceFunction() const;
};

SymbolPlace decodeSymbol(std::string_view console);

Value decodeValue(std::string_view text);
Value decodeValueError(std::string_view message);

struct SpacedType {
    std::string type;
    std::string space;
};

/// Splits "const @generic float * @parameter" into the C type and the space that the value itself is in.
SpacedType decodeType(std::string_view text);

} // namespace warpglass::cudagdb
