#pragma once

#include "binary/Elf.h"

#include <map>
#include <set>

namespace warpglass::binary {

/// Records which device functions refer to which others, by their symbols.
class CallGraph {
public:
    void addCubin(const Elf& cubin);
    /// Several pieces of PTX that are linked into one module go into one graph.
    void addPtx(std::string_view ptx);

    std::vector<std::string> kernels() const { return {m_kernels.begin(), m_kernels.end()}; }
    /// Whether the code is NVIDIA's device runtime, or has that linked in.
    bool hasDeviceRuntime() const;

    /// Returns the kernels whose calls lead to the launch function of either generation of the device runtime. A kernel
    /// that uses a table of functions, as for a virtual call, is assumed to call every function in it.
    std::vector<std::string> launchers() const;

private:
    std::map<std::string, std::set<std::string>> m_callers;
    std::set<std::string> m_defined;
    std::set<std::string> m_kernels;
};

} // namespace warpglass::binary
