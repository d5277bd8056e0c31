#pragma once

#include "binary/Elf.h"

#include <map>
#include <set>

namespace warpglass::binary {

/// Which device functions refer to which, by their symbols.
class CallGraph {
public:
    void addCubin(const Elf& cubin);
    /// Several pieces of PTX that are linked into one module go into one graph.
    void addPtx(std::string_view ptx);

    std::vector<std::string> kernels() const { return {m_kernels.begin(), m_kernels.end()}; }
    /// Whether it is NVIDIA's device runtime, or has that linked in.
    bool hasDeviceRuntime() const;

    /// The kernels whose calls lead to the device runtime's launch function, in either generation of it.
    /// A kernel that uses a table of functions, as for a virtual call, is taken to call all in it.
    std::vector<std::string> launchers() const;

private:
    std::map<std::string, std::set<std::string>> m_callers;
    std::set<std::string> m_defined;
    std::set<std::string> m_kernels;
};

} // namespace warpglass::binary
