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
        bool isNeeded = false; ///< Otherwise it is dormant, and worth only a quick rebuild.
    };

    struct Orders {
        bool mayRebuild = true;
        std::vector<Order> breakpoints;
        bool watchStores = false;
        CaptureRun* capture = nullptr;
        probes::Place capturePlace;
    };

    struct Module {
        std::uint32_t number = 0; ///< The injected library's.
        probes::Outline outline;
        std::string tag;
        std::string fencedImage; ///< Until it is handed over, the rebuild of a module that has no probes.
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
    /// Where the module's number is not known, it serves if only one module has that kernel.
    std::optional<binary::KernelFacts> factsOf(std::uint32_t number, const std::string& symbol);

    void noteCompiled(const inject::Compiled& compiled) const { m_runtimePtx.keep(compiled); }
    /// Rebuilds the module if that is wanted. Its probes are then to be set, and `handOver` called.
    Result<Module*> receive(const inject::ModuleOffered& message, const Orders& orders);
    /// Gives the answer that has the program load the rebuilt module, if there is one.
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
