#pragma once

#include "engine/Listener.h"
#include "engines/recording/ModuleRewriter.h"
#include "link/LibraryLink.h"
#include "probes/Outline.h"
#include "record/ModulePlan.h"

namespace warpglass::recording {

/// Returns the place as the module names it. The user's path may be that of a copy of the file, or of another machine.
std::optional<probes::Place> placeIn(const probes::Outline& outline, probes::Place place);

/// Looks at each module as it loads, and rebuilds for recording those that the breakpoints are in. With a watchpoint or
/// no breakpoints, that is every module that has lines.
class RecordedModules {
public:
    struct Module {
        probes::Outline outline;
        std::optional<record::ModulePlan> plan;
        std::vector<Breakpoint> tested; ///< The breakpoints that the plan's finders stand for, in their order.
        mutable std::map<probes::Place, std::optional<probes::Place>> places;

        /// Caches the results of `placeIn`.
        const std::optional<probes::Place>& placeOf(const Breakpoint& breakpoint) const;
        /// Returns the number of the finder that tests a breakpoint.
        std::optional<std::size_t> finderOf(const Breakpoint& breakpoint) const;
    };

    RecordedModules(platform::EventLoop& loop, engine::Listener& listener, const tools::ToolRun::Setup& setup)
        : m_listener(listener), m_rewriter(loop, listener, setup) {}

    /// Returns the answer to the offer. What keeps a module from being recorded is reported, and is no error.
    Result<inject::Answer> receive(const inject::ModuleOffered& offer, const std::vector<Breakpoint>& breakpoints,
                                   link::LibraryLink& link);
    ModuleRewriter& rewriter() { return m_rewriter; }
    void noteRefusal(std::uint32_t number);

    const Module* numbered(std::uint32_t number) const;
    bool isEmpty() const { return m_modules.empty(); }
    /// Whether any module that has loaded has code for the breakpoint.
    bool haveCodeFor(const Breakpoint& breakpoint) const;
    /// Whether the user has been told why the breakpoint cannot stop.
    bool hasExplained(BreakpointId id) const { return m_explained.contains(id); }

private:
    Result<std::string> rebuild(Module& module, const inject::ModuleOffered& offer,
                                const steering::OfferedModule& offered);
    void reportHostLines(const Module& module, const std::vector<Breakpoint>& breakpoints);
    void fail(const Breakpoint& breakpoint, const std::string& why);
    void refuse(Module& module, const std::string& why);

    engine::Listener& m_listener;
    ModuleRewriter m_rewriter;
    std::set<BreakpointId> m_explained;
    std::map<std::uint32_t, Module> m_modules;
};

} // namespace warpglass::recording
