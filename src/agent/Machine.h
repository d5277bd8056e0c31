#pragma once

#include "engines/cudagdb/CudaGdbEngine.h"
#include "model/Installation.h"

namespace warpglass::agent {

/// The agent's flag that makes it print its GPUs and exit.
constexpr std::string_view listGpusFlag = "--list-gpus";
void printGpus();

/// What the agent knows of the machine that it runs on.
class Machine {
public:
    using Environment = std::map<std::string, std::string>;

    Machine(platform::EventLoop& loop, Supervisor& supervisor) : m_loop(loop), m_supervisor(supervisor) {}

    platform::EventLoop& loop() { return m_loop; }
    Supervisor& supervisor() { return m_supervisor; }

    /// The GPUs that a program with this environment would see now. A second copy of the agent asks the driver,
    /// so a driver that hangs or crashes takes no session with it.
    Result<GpuList> listGpus(const Environment& env);
    /// Starting the driver takes 0.3 s, which a launch is spared when nothing suggests trouble. Then this is the last
    /// answer for the same environment, or nothing.
    Result<std::optional<GpuList>> gpusWorthKnowing(const Environment& env);

    /// In WSL: what Windows sees, which is added to every list from now on.
    void setHost(GpuList host);

    Result<Installation> installation(const std::string& namedCudaGdb, const GpuList& gpus);

    cudagdb::CudaGdbEngine::Context context(engine::Listener& listener, const std::string& namedCudaGdb);
    /// Turns the choice of a GPU into the program's environment.
    Result<control::RunParts::Setup> prepare(const Launch& launch);

private:
    /// The best comes first, and is remembered.
    Result<std::vector<CudaGdb>> rank(const std::vector<platform::Path>& cudaGdbs, const GpuList& gpus);
    Result<platform::Path> chooseCudaGdb(const std::string& named);

    platform::EventLoop& m_loop;
    Supervisor& m_supervisor;
    std::optional<GpuList> m_host;
    std::map<Environment, GpuList> m_lastGpus;
    std::map<std::vector<platform::Path>, platform::Path> m_choices;
};

} // namespace warpglass::agent
