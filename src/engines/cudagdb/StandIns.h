#pragma once

#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/MiChannel.h"

#include <set>

namespace warpglass::cudagdb {

/// Recognises stand-ins: the locations that cuda-gdb binds a breakpoint to until its device code has been loaded.
class StandIns {
public:
    StandIns(MiChannel& channel, const Inferior& inferior) : m_channel(channel), m_inferior(inferior) {}

    Result<bool> isStandIn(const CodeLocation& location, int askedLine);
    static bool isAddedByNvcc(const CodeLocation& location);
    /// Returns the lines of a source that have device code, in `hostFile` and in the files of earlier calls. An empty
    /// `hostFile` means the program.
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
