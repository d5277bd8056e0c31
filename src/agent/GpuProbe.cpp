#include "agent/GpuProbe.h"

#include "core/Text.h"
#include "gpu/CudaDriver.h"
#include "os/Files.h"
#include "os/Process.h"
#include "protocol/Framing.h"

#include <unistd.h>

namespace warpglass::agent {

using namespace std::chrono_literals;

void printGpus() {
    os::writeAll(STDOUT_FILENO, protocol::frame({.type = protocol::Envelope::Type::Event,
                                                 .name = "gpus",
                                                 .payload = protocol::encode(gpu::listCudaGpus())}));
}

Result<GpuList> probeGpus(os::EventLoop& loop, Supervisor& supervisor, const std::map<std::string, std::string>& env) {
    os::Command command{.arguments = {os::ownExecutable(), std::string(listGpusFlag)}};
    for (const auto& [name, value] : env) {
        if (name.starts_with("CUDA_") || name == "LD_LIBRARY_PATH")
            command.env[name] = value;
    }
    WG_TRY(process, os::Process::start(command));
    protocol::FrameReader reader;
    const os::Stream output(loop, process->output(), -1, [&](std::string_view bytes) { reader.feed(bytes); });
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (std::chrono::steady_clock::now() < deadline) {
        if (const auto answer = reader.next(); answer && *answer)
            return protocol::decode<GpuList>((*answer)->payload);
        if (output.atEnd())
            return GpuList{.problem = "The NVIDIA driver crashed when it was asked for its GPUs."};
        if (supervisor.isCancelled())
            return cancelled();
        loop.turn(20ms);
    }
    return GpuList{.problem = "The NVIDIA driver did not answer within a minute."};
}

bool mayLackGpu(const Launch& launch) {
    constexpr auto visible = "CUDA_VISIBLE_DEVICES";
    const bool hasDeviceNode = os::exists("/dev/nvidiactl") || os::exists("/dev/dxg");
    return !hasDeviceNode || launch.env.contains(visible) || std::getenv(visible) != nullptr;
}

Result<std::string> chooseGpu(const GpuList& list, const std::string& wanted) {
    std::vector<std::string> choices;
    for (const auto& gpu : list.gpus) {
        if (wanted == gpu.uuid || parseNumber<int>(wanted) == gpu.index)
            return gpu.uuid;
        choices.push_back(concat(gpu.index, " (", gpu.name, ")"));
    }
    return badInput(concat("There is no GPU ", wanted, ". ",
                           choices.empty() ? list.problem : concat("There is: ", join(choices, ", "), ".")));
}

} // namespace warpglass::agent
