#pragma once

#include "base/Result.h"
#include "model/Halt.h"

#include <set>

namespace warpglass::cudagdb {

class Inferior;
class MiChannel;

/// Tells the code that a breakpoint was meant for from what cuda-gdb binds it to until that code has loaded.
class StandIns {
public:
    StandIns(MiChannel& channel, const Inferior& inferior) : m_channel(channel), m_inferior(inferior) {}

    Result<bool> isStandIn(const CodeLocation& location, int askedLine);
    static bool isAddedByNvcc(const CodeLocation& location);
    /// The lines of a source that have device code, in that host file and in those that were asked about earlier.
    /// An empty `hostFile` means the program.
    const std::set<int>& deviceLinesOf(const std::string& source, const std::string& hostFile);

private:
    struct FunctionFacts {
        bool deviceDummy = false;
        int firstLine = 0;
        std::string hostFile; ///< The program or library that it is in; empty for device code.
    };

    Result<FunctionFacts> lookUp(const CodeLocation& location);

    MiChannel& m_channel;
    const Inferior& m_inferior;
    std::map<std::uint64_t, FunctionFacts> m_functions;
    std::set<std::string> m_filesRead;
    std::map<std::string, std::set<int>> m_deviceLines; ///< By the source's file name.
};

} // namespace warpglass::cudagdb
