#pragma once

#include "base/Progress.h"
#include "binary/FatBinary.h"
#include "platform/EventLoop.h"
#include "probes/Cache.h"

namespace warpglass::probes {

/// Runs NVIDIA's ptxas, nvlink and fatbinary on data in memory. Each step is cached, and can be cancelled.
class Toolchain {
public:
    Toolchain(platform::EventLoop& loop, Supervisor& supervisor, std::string searchPath, Cache cache)
        : m_loop(loop), m_supervisor(supervisor), m_searchPath(std::move(searchPath)), m_cache(std::move(cache)) {}

    /// While this is set, a step that is not in the cache fails.
    void setCacheOnly(bool cacheOnly) { m_cacheOnly = cacheOnly; }

    Result<std::string> assemble(std::string_view ptx, const binary::Architecture& target, std::string_view options);
    Result<std::string> link(const std::vector<std::string>& cubins, const binary::Architecture& target,
                             bool forDebugging);
    /// Packs a cubin into a fat binary. That is not compressed, so that `preset` can write into it.
    Result<std::string> pack(const std::string& cubin, const binary::Architecture& target, bool forDebugging,
                             bool isLinked);

private:
    using Files = std::map<std::string, std::string_view>;

    Result<std::string> run(std::vector<std::string> arguments, const Files& inputs);

    platform::EventLoop& m_loop;
    Supervisor& m_supervisor;
    std::string m_searchPath;
    Cache m_cache;
    bool m_cacheOnly = false;
};

} // namespace warpglass::probes
