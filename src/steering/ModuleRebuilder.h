#pragma once

#include "breakpoints/CdpGuard.h"
#include "link/LibraryLink.h"
#include "probes/Outline.h"
#include "steering/CaptureRun.h"
#include "steering/OfferedModule.h"

#include <list>

namespace warpglass::steering {

/// Looks at each module as it loads, and rebuilds those that need probes or fences.
class ModuleRebuilder {
public:
    struct Order {
        probes::Place place;
        std::string condition;
        bool isNeeded = false; ///< A probe that is not needed yet is added only if the rebuild is quick.
    };

    struct Orders {
        bool mayRebuild = true;
        std::vector<Order> breakpoints;
        bool watchStores = false;
        CaptureRun* capture = nullptr;
        probes::Place capturePlace;
    };

    struct Module {
        std::uint32_t number = 0; ///< The injected library assigns this number.
        probes::Outline outline;
        std::string tag;
        std::string fencedImage; ///< A rebuild with fences and no probes is kept here until it is handed over.
        std::optional<ProbedModule> probed;
        std::string obstacle; ///< This says why the module cannot have probes.
        bool restartHelps = true;
        std::map<std::pair<probes::Place, std::string>, std::string> refusals; ///< The key is a place and a condition.
        bool hasStoresWatched = false;
        std::string registerNote;
        std::string storesNote;
        std::map<probes::Place, std::optional<probes::Place>> found;

        /// Caches the results of `Outline::find`.
        const std::optional<probes::Place>& find(const probes::Place& place);
    };

    struct Tools {
        platform::EventLoop& loop;
        std::string searchPath;
        probes::Cache cache;
        RuntimePtx runtimePtx;
    };

    ModuleRebuilder(engine::Debuggee& debuggee, breakpoints::CdpGuard& guard, engine::Listener& listener, Tools tools)
        : m_debuggee(debuggee), m_guard(guard), m_listener(listener), m_loop(tools.loop),
          m_toolPath(std::move(tools.searchPath)), m_cache(std::move(tools.cache)),
          m_runtimePtx(std::move(tools.runtimePtx)) {}

    std::list<Module>& modules() { return m_modules; }
    std::vector<ProbedModule*> probed();

    Module* numbered(std::uint32_t number);
    /// Looks up a kernel. If the module's number is unknown, it succeeds when exactly one module has that kernel.
    std::optional<binary::KernelFacts> factsOf(std::uint32_t number, const std::string& symbol);

    void noteCompiled(const inject::Compiled& compiled) const { m_runtimePtx.keep(compiled); }
    /// Records a module that is about to load, and rebuilds it if the orders need that.
    Result<Module*> receive(const inject::ModuleOffered& message, const Orders& orders);
    /// Returns the answer that makes the program load the rebuilt module, with its probes as they are set now.
    static Result<inject::Answer> handOver(Module& module, link::LibraryLink& link);
    /// Drops a module's probes, as the program has loaded its own module after all.
    void noteRefusal(std::uint32_t number, CaptureRun* capture);

private:
    struct Offer {
        const inject::ModuleOffered& message;
        const OfferedModule& module;
    };

    Status checkRebuildable(const Module& module, const Offer& offer);
    Status build(Module& module, const Offer& offer, const Orders& orders);

    engine::Debuggee& m_debuggee;
    breakpoints::CdpGuard& m_guard;
    engine::Listener& m_listener;
    platform::EventLoop& m_loop;
    std::string m_toolPath;
    probes::Cache m_cache;
    RuntimePtx m_runtimePtx;
    std::list<Module> m_modules;
    std::map<std::size_t, int> m_copies;
};

} // namespace warpglass::steering
