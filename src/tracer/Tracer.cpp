// The library that the CUDA driver loads into a traced program. It uses nothing of the C++ library that must be linked,
// as the program may bring its own.
#include "tracer/Log.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cupti.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

namespace warpglass::tracer {
namespace {

struct State {
    int log = -1;
    pid_t process = 0;
    void* cupti = nullptr;
    void* driver = nullptr;
    sem_t crashed{};
    std::atomic<bool> isFlushedForCrash = false;
    pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;
    bool isOver = false;
};

State& state() {
    static constinit State only;
    return only;
}

#define WG_CUPTI(name) reinterpret_cast<decltype(&(name))>(dlsym(state().cupti, #name))
#define WG_DRIVER(name) reinterpret_cast<decltype(&(name))>(dlsym(state().driver, #name))

/// Whole lines go out in one write, so that those of threads and child processes do not mix.
class Lines {
public:
    Lines() = default;
    Lines(const Lines&) = delete;
    Lines& operator=(const Lines&) = delete;
    ~Lines() { flush(); }

    template <typename... Numbers>
    void numbers(const char* format, Numbers... values) {
        std::array<char, 256> text{};
        std::snprintf(text.data(), text.size(), format, static_cast<std::uint64_t>(values)...);
        raw(text.data());
    }

    void field(const char* text) {
        raw("\t");
        for (const char each : std::string_view(text == nullptr ? "" : text))
            put(each == '\n' ? innerBreak : each == '\t' ? ' ' : each);
    }

    void raw(std::string_view text) {
        for (const char each : text)
            put(each);
    }

    void end() {
        m_text[m_size++] = '\n';
        if (m_size > m_text.size() / 2)
            flush();
    }

private:
    void put(char each) {
        if (m_size + 1 < m_text.size())
            m_text[m_size++] = each;
    }

    void flush() {
        if (m_size > 0 && write(state().log, m_text.data(), m_size) < 0)
            state().log = -1;
        m_size = 0;
    }

    std::array<char, 1U << 15U> m_text{};
    std::size_t m_size = 0;
};

void complain(const char* what, const char* why) {
    Lines lines;
    lines.raw("problem");
    lines.field(what);
    lines.field(why);
    lines.end();
}

/// Later versions of these records only add to their ends.
void describe(Lines& lines, const CUpti_Activity& record) {
    const auto common = [&](const char* word, const auto& each) {
        lines.raw(word);
        lines.numbers("\t%lu\t%lu\t%lu\t%lu\t%lu", each.start, each.end, each.correlationId, each.deviceId,
                      each.streamId);
    };
    if (record.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(record);
        common("kernel", kernel);
        lines.numbers("\t%lu\t%lu,%lu,%lu\t%lu,%lu,%lu\t%lu", kernel.staticSharedMemory + kernel.dynamicSharedMemory,
                      kernel.gridX, kernel.gridY, kernel.gridZ, kernel.blockX, kernel.blockY, kernel.blockZ,
                      kernel.registersPerThread);
        lines.field(kernel.name);
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(record);
        common("copy", copy);
        lines.numbers("\t%lu\t%lu", copy.bytes, copy.copyKind);
    } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const auto& set = reinterpret_cast<const CUpti_ActivityMemset4&>(record);
        common("set", set);
        lines.numbers("\t%lu", set.bytes);
    } else {
        return;
    }
    lines.end();
}

void giveBuffer(std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords) {
    *size = std::size_t{1} << 20U;
    *buffer = static_cast<std::uint8_t*>(std::calloc(*size, 1)); // NOLINT(*-no-malloc, *-owning-memory)
    *mostRecords = 0;
}

void takeBuffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                std::size_t used) {
    Lines lines;
    const auto next = WG_CUPTI(cuptiActivityGetNextRecord);
    for (CUpti_Activity* record = nullptr; next(buffer, used, &record) == CUPTI_SUCCESS;)
        describe(lines, *record);
    std::free(buffer); // NOLINT(*-no-malloc, *-owning-memory)
}

struct ThreadState {
    int depth = 0; ///< Of calls into CUDA.
    cuLaunchKernel_params launch{};
    const char* kernel = nullptr;
    CUcontext context = nullptr;
};

void addDriversLog(Lines& lines) {
    using Dump = CUresult (*)(unsigned* iterator, char* buffer, std::size_t* size, unsigned flags); // From CUDA 12.9
    static std::atomic<unsigned> position = 0;
    std::array<char, 4096> text{};
    auto size = text.size() - 1;
    unsigned from = position;
    if (const auto dump = reinterpret_cast<Dump>(dlsym(state().driver, "cuLogsDumpToMemory")))
        dump(&from, text.data(), &size, 0);
    position = from;
    lines.field(text.data());
}

void addCallers(Lines& lines) {
    std::array<void*, 32> callers{};
    const auto count = static_cast<std::size_t>(backtrace(callers.data(), callers.size()));
    std::array<char, 4096> program{};
    if (readlink("/proc/self/exe", program.data(), program.size() - 1) < 0)
        return;
    for (std::size_t index = 0; index < count; ++index) {
        Dl_info ignored{};
        link_map* file = nullptr;
        if (dladdr1(callers[index], &ignored, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0)
            continue;
        lines.numbers("\t%lu@", reinterpret_cast<std::uintptr_t>(callers[index]) - file->l_addr);
        lines.raw(*file->l_name == '\0' ? program.data() : file->l_name);
    }
}

void reportFailure(const char* call, CUresult result, const ThreadState& thread) {
    std::uint64_t now = 0;
    WG_CUPTI(cuptiGetTimestamp)(&now);
    const char* text = nullptr;
    WG_DRIVER(cuGetErrorString)(result, &text);
    const auto& launch = thread.launch;
    std::uint32_t stream = 0;
    const bool mayBeStale = result == CUDA_ERROR_INVALID_HANDLE || result == CUDA_ERROR_INVALID_CONTEXT ||
                            result == CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (thread.context != nullptr && !mayBeStale)
        WG_CUPTI(cuptiGetStreamIdEx)(thread.context, launch.hStream, 0, &stream);
    Lines lines;
    lines.numbers("failed\t%lu", now);
    lines.field(call);
    lines.numbers("\t%lu", result);
    lines.field(text);
    lines.numbers("\t%lu\t%lu,%lu,%lu\t%lu,%lu,%lu\t%lu", stream, launch.gridDimX, launch.gridDimY, launch.gridDimZ,
                  launch.blockDimX, launch.blockDimY, launch.blockDimZ, launch.sharedMemBytes);
    lines.field(thread.kernel);
    addDriversLog(lines);
    addCallers(lines);
    lines.end();
}

/// Only the outermost call is reported, as the runtime's calls make the driver's.
void onCall(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    static thread_local constinit ThreadState thread;
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    if (call.callbackSite == CUPTI_API_ENTER) {
        if (thread.depth == 0)
            thread = {};
        ++thread.depth;
        if (domain == CUPTI_CB_DOMAIN_DRIVER_API &&
            (id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel || id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz))
            thread = {thread.depth, *static_cast<const cuLaunchKernel_params*>(call.functionParams), call.symbolName,
                      call.context};
        return;
    }
    const std::string_view name = call.functionName;
    const bool givesResult = call.functionReturnValue != nullptr && !name.starts_with("cudaGetError") &&
                             !name.starts_with("cudaCreateChannelDesc");
    const auto result = givesResult ? *static_cast<const CUresult*>(call.functionReturnValue) : CUDA_SUCCESS;
    if (thread.depth <= 1 && result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY) {
        thread.depth = 1;
        reportFailure(call.functionName, result, ThreadState(thread));
    }
    thread.depth = std::max(thread.depth - 1, 0);
}

void flush(bool isLast) {
    pthread_mutex_lock(&state().flushing);
    if (!state().isOver)
        WG_CUPTI(cuptiActivityFlushAll)(isLast ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
    state().isOver = state().isOver || isLast;
    pthread_mutex_unlock(&state().flushing);
}

void* flushNowAndThen(void* /*unused*/) {
    for (bool hasCrashed = false; !hasCrashed;) {
        timespec due{};
        clock_gettime(CLOCK_REALTIME, &due);
        constexpr long period = 200'000'000;
        due = {due.tv_sec + (due.tv_nsec + period) / 1'000'000'000, (due.tv_nsec + period) % 1'000'000'000};
        hasCrashed = sem_timedwait(&state().crashed, &due) == 0;
        flush(hasCrashed);
    }
    state().isFlushedForCrash = true;
    return nullptr;
}

/// A signal handler may not call CUPTI, so it has the flushing thread do that, and waits for at most two seconds.
void onCrash(int signal) {
    sem_post(&state().crashed);
    const timespec pause{0, 10'000'000};
    for (int round = 0; round < 200 && getpid() == state().process && !state().isFlushedForCrash; ++round)
        nanosleep(&pause, nullptr);
    raise(signal);
}

void flushAtTheEnd() {
    std::atexit([] { getpid() == state().process ? flush(true) : void(); });
    sem_init(&state().crashed, 0, 0);
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t flusher{};
    pthread_create(&flusher, nullptr, flushNowAndThen, nullptr);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM, SIGINT, SIGHUP}) {
        struct sigaction action {};
        if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action.sa_handler = onCrash;
        action.sa_flags = static_cast<int>(SA_RESETHAND);
        sigaction(signal, &action, nullptr);
    }
}

CUptiResult subscribe() {
    CUpti_SubscriberHandle subscriber = nullptr;
    auto result = WG_CUPTI(cuptiSubscribe)(&subscriber, onCall, nullptr);
    for (const auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API})
        result = result != CUPTI_SUCCESS ? result : WG_CUPTI(cuptiEnableDomain)(1, subscriber, domain);
    result = result != CUPTI_SUCCESS ? result : WG_CUPTI(cuptiActivityRegisterCallbacks)(giveBuffer, takeBuffer);
    for (const auto kind :
         {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET})
        result = result != CUPTI_SUCCESS ? result : WG_CUPTI(cuptiActivityEnable)(kind);
    return result;
}

void start() {
    const char* log = std::getenv(logVariable);
    const char* cupti = std::getenv(cuptiVariable);
    if (log == nullptr || cupti == nullptr || state().process != 0)
        return;
    state().process = getpid();
    state().log = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
    state().driver = dlopen("libcuda.so.1", RTLD_NOW);
    state().cupti = dlopen(cupti, RTLD_NOW);
    if (state().cupti == nullptr)
        return complain("CUPTI could not be loaded", dlerror());
    if (const auto result = subscribe(); result != CUPTI_SUCCESS) {
        const char* why = nullptr;
        WG_CUPTI(cuptiGetResultString)(result, &why);
        return complain("CUPTI refused to trace", why);
    }
    flushAtTheEnd();
}

} // namespace
} // namespace warpglass::tracer

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
    warpglass::tracer::start();
    return 1;
}
