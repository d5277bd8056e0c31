#pragma once

#include "probes/Outline.h"
#include "session/CaptureRun.h"
#include "session/CdpGuard.h"

#include <list>

namespace warpglass::session {

/// Looks at each module as it loads, and rebuilds those that probes are wanted in.
class ModuleShop {
public:
    struct Order {
        probes::Place place;
        std::string condition;
        bool isNeeded = false; ///< Otherwise it is dormant, and worth only a quick rebuild.
    };

    struct Orders {
        std::vector<Order> breakpoints;
        bool watchStores = false;
        CaptureRun* capture = nullptr;
        probes::Place capturePlace;
    };

    struct Module {
        probes::Outline outline;
        std::optional<ProbedModule> probed;
        std::string obstacle; ///< Why it has no probes, though some were wanted or may be.
        bool restartHelps = true;
        std::map<std::pair<probes::Place, std::string>, std::string> refusals; ///< By place and condition.
        bool hasStoresWatched = false;
        std::string registerNote;
        std::string storesNote;
        std::map<probes::Place, std::optional<probes::Place>> found;

        /// As `Outline::find`, but it remembers.
        const std::optional<probes::Place>& find(const probes::Place& place);
    };

    ModuleShop(debugger::Debugger& debugger, CdpGuard& guard, Listener& listener, os::EventLoop& loop,
               std::string toolPath)
        : m_debugger(debugger), m_guard(guard), m_listener(listener), m_loop(loop), m_toolPath(std::move(toolPath)) {}

    std::list<Module>& modules() { return m_modules; }
    std::vector<ProbedModule*> probed();

    /// At a load. Gives the module if it was rebuilt; its probes are then to be set, and `swap` called.
    Result<Module*> receive(const Orders& orders);
    Status swap(const debugger::Halt& halt, Module& module);
    /// At a load. Gives the module whose swap this halt was for.
    Result<Module*> finishSwap(const debugger::Halt& halt, CaptureRun* capture);

private:
    Result<debugger::Device> deviceFor(const Module& module, const probes::Module& images);
    Status build(Module& module, const probes::Module& images, const Orders& orders, const std::string& tag);

    debugger::Debugger& m_debugger;
    CdpGuard& m_guard;
    Listener& m_listener;
    os::EventLoop& m_loop;
    std::string m_toolPath;
    std::list<Module> m_modules;
    std::map<std::size_t, int> m_copies;
    std::map<int, Module*> m_swapping; ///< By host thread.
};

} // namespace warpglass::session
