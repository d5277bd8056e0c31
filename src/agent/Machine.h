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

    /// Lists the GPUs that a program with this environment would see now. A second agent process asks the driver, so a
    /// driver that hangs or crashes does not end the session.
    Result<GpuList> listGpus(const Environment& env);
    /// Like `listGpus`, but avoids the 0.3 s that the driver takes to start. It reuses the last good list for the same
    /// environment, and returns nothing when there is no sign of a missing GPU or a watchdog.
    Result<std::optional<GpuList>> listGpusIfNeeded(const Environment& env);

    /// Under WSL, sets the GPUs as Windows sees them. That view is merged into every later list.
    void setHost(GpuList host);

    Result<Installation> installation(const std::string& namedCudaGdb, const GpuList& gpus);

    cudagdb::CudaGdbEngine::Context context(engine::Listener& listener, const std::string& namedCudaGdb);
    /// Builds the setup of a run, and turns the launch's choice of a GPU into `CUDA_VISIBLE_DEVICES`.
    Result<control::RunParts::Setup> prepare(const Launch& launch);

private:
    /// Sorts the cuda-gdb installations, best first, and remembers the best for `chooseCudaGdb`.
    Result<std::vector<CudaGdb>> rank(const std::vector<platform::Path>& cudaGdbs, const GpuList& gpus);
    Result<platform::Path> chooseCudaGdb(const std::string& named);

    platform::EventLoop& m_loop;
    Supervisor& m_supervisor;
    std::optional<GpuList> m_host;
    std::map<Environment, GpuList> m_lastGpus;
    std::map<std::vector<platform::Path>, platform::Path> m_choices;
};

} // namespace warpglass::agent
