#include "inject/AgentLink.h"

#include "inject/Encoding.h"

#include <cerrno>
#include <dlfcn.h>
#include <fcntl.h>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace warpglass::inject {
namespace {

constinit std::atomic<Channel*> connected = nullptr;

struct LinkLocks {
    std::mutex writing;
    std::mutex asking;
};

/// The pipe is opened anew each time, so the program never sees a descriptor of ours, and cannot close or reuse one.
int openDoorbell(int mode) {
    return ::open(pathBeside(doorbellName).c_str(), mode | O_NONBLOCK | O_CLOEXEC);
}

void ringDoorbell() {
    // Opening the pipe for reading too prevents a SIGPIPE if the agent has just exited.
    if (const int doorbell = openDoorbell(O_RDWR); doorbell >= 0) {
        std::ignore = ::write(doorbell, "!", 1);
        ::close(doorbell);
    }
}

bool isAgentAlive() {
    const int doorbell = openDoorbell(O_WRONLY);
    return doorbell >= 0 ? ::close(doorbell) == 0 : errno != ENXIO && errno != ENOENT;
}

/// Wakes the agent, and polls until `isDone` returns true. Returns false if the agent has exited.
bool waitForAgent(const auto& isDone) {
    constexpr unsigned quickRounds = 200;
    constexpr unsigned roundsBetweenChecks = 50;
    ringDoorbell();
    for (unsigned round = 1; !isDone(); ++round) {
        if (connected == nullptr || (round % roundsBetweenChecks == 0 && !isAgentAlive())) {
            connected = nullptr;
            return false;
        }
        const timespec pause{0, round < quickRounds ? 20'000 : 1'000'000};
        ::nanosleep(&pause, nullptr);
    }
    return true;
}

} // namespace

std::string ownPath() {
    Dl_info info{};
    ::dladdr(&connected, &info);
    return info.dli_fname;
}

std::string pathBeside(std::string_view name) {
    auto path = ownPath();
    return path.replace(path.rfind('/') + 1, std::string::npos, name);
}

void connect() {
    const int file = connected == nullptr ? ::open(pathBeside(channelName).c_str(), O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void* memory = ::mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    ::close(file);
    if (memory == MAP_FAILED)
        return;
    auto* mapped = static_cast<Channel*>(memory);
    std::int32_t owner = 0;
    if (!mapped->process.compare_exchange_strong(owner, ::getpid()) && owner != ::getpid())
        return;
    ::pthread_atfork(nullptr, nullptr, [] { connected = nullptr; });
    connected = mapped;
    tell(Entered{});
}

Channel* channel() {
    return connected;
}

void tell(const Message& message) {
    auto* shared = channel();
    if (shared == nullptr)
        return;
    const auto bytes = encode(message);
    const auto hasRoom = [shared] { return shared->written - shared->taken < Channel::ringSize; };
    const std::lock_guard lock(singleton<LinkLocks>().writing);
    const std::uint64_t before = shared->written;
    for (std::string_view rest = bytes; !rest.empty() && (hasRoom() || waitForAgent(hasRoom));)
        rest.remove_prefix(shared->put(rest));
    // The agent is woken at each quarter of the ring, so that the program seldom has to wait for room.
    constexpr auto quarter = Channel::ringSize / 4;
    if (before / quarter != shared->written / quarter)
        ringDoorbell();
}

Answer ask(const Message& question) {
    auto* shared = channel();
    if (shared == nullptr)
        return {};
    const std::lock_guard lock(singleton<LinkLocks>().asking);
    const std::uint32_t before = shared->answers;
    tell(question);
    return waitForAgent([&] { return shared->answers != before; }) ? shared->answer : Answer{};
}

} // namespace warpglass::inject
