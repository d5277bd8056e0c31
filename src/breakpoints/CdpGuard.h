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
        /// Asked only once a module that launches kernels has turned up, since starting the driver is slow.
        std::function<Result<GpuList>()> listGpus;
        std::string chosenGpu; ///< Empty when the program may use any.
        bool debugAnyway = false;
        binary::Program program; ///< May be left empty for one that launches no kernels.
    };

    enum class Ruling {
        Gone, ///< There is no code there to rule on.
        Allowed,
        Barred,
        NeedsHalt, ///< Only a halted program tells which GPU a module is on.
    };

    CdpGuard(engine::Debuggee& debuggee, engine::Listener& listener, Setup setup)
        : m_debuggee(debuggee), m_reader(debuggee.reader()), m_listener(listener), m_setup(std::move(setup)) {}

    /// Raises the finding before the run, when the program's file and the GPUs leave no doubt.
    Status foretell();
    bool isForetold(const Breakpoint& breakpoint) const;

    Result<Ruling> ruleOn(std::uint64_t address, const std::string& function);
    /// Before a module that launches kernels has loaded: whether it may turn out to be barred.
    Result<bool> mayBarLaunchers();
    void debugAnyway() { m_setup.debugAnyway = true; }
    /// Asks for the GPUs again, as a display may have been moved.
    Status reconsider();

    /// Why breakpoints are disabled; empty while none has had to be.
    std::string reason() const { return m_setup.debugAnyway ? "" : m_reason; }

    /// The symbols of the program's launching kernels, if it is sure to be allowed to stop in them.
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
    bool m_foretold = false;
};

} // namespace warpglass::breakpoints
