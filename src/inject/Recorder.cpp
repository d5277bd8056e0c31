#include "inject/Recorder.h"

#include "inject/AgentLink.h"
#include "inject/ModuleHooks.h"
#include "inject/Streams.h"
#include "inject/Waiting.h"

#include <cstring>
#include <mutex>

namespace warpglass::inject {
namespace {

struct LogMemory {
    std::mutex lock;
    char* start = nullptr;
    std::uint64_t size = 0;
    std::uint64_t launches = 0;
};

/// What has been set up for one launch.
struct Watch {
    Answer answer;
    std::uint32_t module = 0;
    CUstream stream = nullptr;
    CUdeviceptr variable = 0; ///< The address of the recorder's state, or of a capture's switch.
};

/// The log lies in the host's memory, where it survives a fault. It stays registered until its context ends.
CUresult mapLog(LogMemory& log, std::uint64_t size, std::uint64_t& deviceAddress) {
    constexpr std::uint64_t page = 4096;
    if (log.start == nullptr) {
        log.size = (size + page - 1) / page * page;
        log.start = allocatePages(log.size);
    }
    if (log.start == nullptr || size > log.size)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (driver<"cuMemHostGetDevicePointer_v2">(&deviceAddress, log.start, 0U) == CUDA_SUCCESS)
        return CUDA_SUCCESS;
    const auto result = driver<"cuMemHostRegister_v2">(
        log.start, log.size, unsigned{CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP});
    return result != CUDA_SUCCESS ? result : driver<"cuMemHostGetDevicePointer_v2">(&deviceAddress, log.start, 0U);
}

/// Copies on a stream of its own, so that it also works while the launch is running. Under Windows' display driver the
/// copy can still be queued behind the launch, which may never end.
CUresult copyNow(const auto& copy) {
    return callWithin(std::chrono::seconds(5), currentContext(), [copy] {
        CUstream stream = nullptr;
        auto result = driver<"cuStreamCreate">(&stream, unsigned{CU_STREAM_NON_BLOCKING});
        if (result != CUDA_SUCCESS)
            return result;
        result = copy(stream);
        result = result != CUDA_SUCCESS ? result : driver<"cuStreamSynchronize">(stream);
        driver<"cuStreamDestroy_v2">(stream);
        return result;
    });
}

CUresult writeNow(CUdeviceptr address, const auto& value) {
    return copyNow(
        [=](CUstream stream) { return driver<"cuMemcpyHtoDAsync_v2">(address, &value, sizeof value, stream); });
}

/// Returns no bytes if the copy fails.
std::string readNow(CUdeviceptr address, std::size_t size) {
    const auto bytes = std::make_shared<std::string>(size, '\0');
    const auto result =
        copyNow([=](CUstream stream) { return driver<"cuMemcpyDtoHAsync_v2">(bytes->data(), address, size, stream); });
    return result == CUDA_SUCCESS ? std::move(*bytes) : "";
}

void noteOutcome(LaunchRecorded& outcome, CUresult result) {
    outcome.isRunning = result == CUDA_ERROR_NOT_READY;
    outcome.wasReset = result == CUDA_ERROR_LAUNCH_TIMEOUT;
    outcome.failedVaguely = result == CUDA_ERROR_LAUNCH_FAILED || result == CUDA_ERROR_UNKNOWN;
    outcome.fault = outcome.isRunning || result == CUDA_SUCCESS ? "" : describeResult(result);
}

LaunchRecorded awaitLaunch(const Watch& watch) {
    using Clock = std::chrono::steady_clock;
    const auto waited = [began = Clock::now()] {
        return static_cast<unsigned>(std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - began).count());
    };
    // A pause may have been requested before the launch. The kernel first gets time to reach the place where it hangs.
    constexpr unsigned millisecondsBeforePause = 1000;
    auto result = CUDA_ERROR_NOT_READY;
    waitForAtMost(longestWait, [&] {
        result = driver<"cuStreamQuery">(watch.stream);
        return result != CUDA_ERROR_NOT_READY || channel() == nullptr ||
               (channel()->wantsPause && waited() > millisecondsBeforePause) ||
               (watch.answer.pauseAfter > 0 && waited() > watch.answer.pauseAfter);
    });
    LaunchRecorded outcome{.milliseconds = waited()};
    noteOutcome(outcome, result);
    return outcome;
}

CUresult beginLog(Watch& watch) {
    auto& log = singleton<LogMemory>();
    auto& state = watch.answer.recorder;
    auto result = findVariable(watch.module, recorderSymbol, watch.variable);
    result = result != CUDA_SUCCESS ? result : mapLog(log, logSize(state.headRows + state.ringRows), state.log);
    if (result != CUDA_SUCCESS)
        return result;
    std::memset(log.start, 0, sizeof(LogHeader));
    state.stamp = ++log.launches << rowNumberBits;
    return writeNow(watch.variable, state);
}

bool saveLog(const LogMemory& log) {
    LogHeader header;
    std::memcpy(&header, log.start, sizeof header);
    const auto size = std::min(logSize(std::ranges::max(header.lastRows) & rowMask), log.size);
    return writeFile(pathBeside(logName), {log.start, size});
}

bool readState(const Watch& watch, RecorderState& state) {
    return readNow(watch.variable, sizeof state).copy(reinterpret_cast<char*>(&state), sizeof state) > 0;
}

/// A limit of 0 refuses all further records, and has each block that is in a loop name itself.
void stopLogging(const Watch& watch, LaunchRecorded& outcome) {
    // The watchdog may have ended the launch while the copy waited behind it.
    if (writeNow(watch.variable + offsetof(RecorderState, limit), std::uint64_t{0}) != CUDA_SUCCESS)
        return noteOutcome(outcome, driver<"cuStreamQuery">(watch.stream));
    // The records that have begun end within one pause, unless other programs have the GPU meanwhile.
    constexpr int mostPauses = 25;
    for (int pauses = 0; pauses < mostPauses && outcome.state.running.grid == 0; ++pauses) {
        pauseFor(std::chrono::milliseconds(20));
        if (!readState(watch, outcome.state))
            return;
    }
}

void finishLog(const Watch& watch) {
    auto outcome = awaitLaunch(watch);
    if (outcome.isRunning)
        stopLogging(watch, outcome);
    else
        readState(watch, outcome.state);
    if (!outcome.isRunning)
        writeNow(watch.variable, RecorderState{});
    if (!saveLog(singleton<LogMemory>()))
        outcome.problem = "Its log cannot be written to the temporary folder.";
    ask(outcome);
}

CUresult beginCapture(Watch& watch) {
    const auto result = findVariable(watch.module, watch.answer.symbol.data(), watch.variable);
    watch.variable += watch.answer.switchOffset;
    return result != CUDA_SUCCESS ? result : writeNow(watch.variable, std::uint32_t{1});
}

void finishCapture(const Watch& watch) {
    const auto outcome = awaitLaunch(watch);
    writeNow(watch.variable, std::uint32_t{0});
    for (auto answer = ask(outcome); answer.copySize > 0;) {
        CUdeviceptr array = 0;
        const bool isFound = findVariable(watch.module, answer.symbol.data(), array) == CUDA_SUCCESS;
        answer = ask(Copied{isFound ? readNow(array + answer.copyAddress, answer.copySize) : ""});
    }
}

} // namespace

AfterCall recordLaunch(const Call& call, CUstream stream, const Kernel& kernel, const Launched& launch) {
    const auto lock = std::make_shared<std::unique_lock<std::mutex>>(singleton<LogMemory>().lock);
    Watch watch{ask(ReadyToRecord{launch.serial}), kernel.description.module, explicitHandle(call, stream)};
    const bool captures = watch.answer.switchOffset > 0;
    if (!captures && watch.answer.recorder.ringRows == 0)
        return {};
    const auto giveUp = [](std::string problem) {
        ask(LaunchRecorded{.problem = std::move(problem)});
        return AfterCall();
    };
    if (isAnyStreamCapturing())
        return giveUp("A stream was being captured into a graph meanwhile.");
    if (currentContext() == nullptr || !waitForContext(currentContext()))
        return giveUp("Earlier work on the GPU did not end within 20 s.");
    if (const auto result = captures ? beginCapture(watch) : beginLog(watch); result != CUDA_SUCCESS)
        return giveUp("The driver could not set it up: " + describeResult(result) + ".");
    return [lock, watch, captures](CUresult /*launched*/) { (captures ? finishCapture : finishLog)(watch); };
}

} // namespace warpglass::inject
