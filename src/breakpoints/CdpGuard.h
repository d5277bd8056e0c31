#pragma once

#include "binary/Program.h"
#include "engine/Debuggee.h"
#include "engine/Listener.h"
#include "model/Gpu.h"

#include <functional>

namespace warpglass::breakpoints {

/// Applies the rule for dynamic parallelism on a display GPU to the modules of one run.
class CdpGuard {
public:
    struct Setup {
        /// This is called only when a module that launches kernels has appeared, since starting the driver is slow.
        std::function<Result<GpuList>()> listGpus;
        std::string chosenGpu; ///< It is empty when the program may use any GPU.
        bool debugAnyway = false;
        binary::Program program; ///< It may be left empty if the program launches no kernels from the GPU.
    };

    enum class Ruling {
        Gone, ///< The code at that address has been unloaded.
        Allowed,
        Barred,
        NeedsHalt, ///< Only a halted program tells which GPU a module is on.
    };

    CdpGuard(engine::Debuggee& debuggee, engine::Listener& listener, Setup setup)
        : m_debuggee(debuggee), m_reader(debuggee.reader()), m_listener(listener), m_setup(std::move(setup)) {}

    /// Raises the finding before the run, when the program's file and the GPUs leave no doubt.
    Status predict();
    bool isPredictedBarred(const Breakpoint& breakpoint) const;

    Result<Ruling> ruleOn(std::uint64_t address, const std::string& function);
    /// Returns whether a module that launches kernels could be barred once it has loaded.
    Result<bool> mayBarLaunchers();
    void debugAnyway() { m_setup.debugAnyway = true; }
    /// Asks for the GPUs again, as a display may have been moved.
    Status reconsider();

    /// Says why breakpoints are disabled. It is empty while none is.
    std::string reason() const { return m_setup.debugAnyway ? "" : m_reason; }

    /// Returns the symbols of the kernels that launch others, or nothing if stopping in them might be barred.
    std::vector<std::string> launchersToWatch() const;

private:
    /// The GPUs that the program can use.
    std::vector<const Gpu*> candidates() const;
    bool mayBar() const;
    Status learnGpus();
    bool bars(const Gpu& gpu, const std::vector<std::string>& launchers);

    engine::Debuggee& m_debuggee;
    engine::StopReader& m_reader;
    engine::Listener& m_listener;
    Setup m_setup;
    std::optional<GpuList> m_machine;
    std::map<platform::Path, Ruling> m_rulings;
    std::set<std::string> m_reported;
    std::string m_reason;
    bool m_predictsBarring = false;
};

} // namespace warpglass::breakpoints
