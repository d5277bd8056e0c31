#pragma once

#include "inject/LibraryMessages.h"
#include "link/HostSymbols.h"

#include <set>

namespace warpglass::link {

/// The call stacks that the injected library has reported, as a user wants to read them.
class HostStacks {
public:
    /// Passes over the messages that are not about stacks.
    void take(const inject::Message& message);

    /// The innermost first. CUDA's own frames are left out, and a script's frames stand in for Python's interpreter.
    /// For a launch, `kernel` is its symbol: nvcc's wrapper round the launch bears that name, and is left out too.
    std::vector<SourcePlace> placesOf(const inject::Callers& callers, std::string_view kernel = {});
    /// For a call that was made by one of several stacks: what they all agree on, from their outermost frames inward.
    std::vector<SourcePlace> sharedPlacesOf(const std::set<inject::Callers>& candidates, std::string_view kernel);
    /// Whether the driver made the call for itself.
    bool isDrivers(const inject::Callers& callers);

private:
    std::vector<Frame> nativeFramesOf(std::uint32_t stack);

    HostSymbols m_symbols;
    std::map<std::uint64_t, inject::HostFile> m_files;
    std::map<std::uint32_t, std::vector<inject::NativeFrame>> m_native;
    std::map<std::uint32_t, std::vector<inject::PythonFrame>> m_python;
};

} // namespace warpglass::link
