#include "inject/CallStacks.h"

#include "inject/AgentLink.h"
#include "inject/Driver.h"
#include "inject/Encoding.h"
#include "inject/PythonFrames.h"

#include <link.h>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>
#include <unordered_map>
#include <unwind.h>

namespace warpglass::inject {
namespace {

constexpr std::size_t mostNativeFrames = 128;
/// Beyond this many different stacks of a kind, further ones are not kept.
constexpr std::size_t mostStacks = 16384;
constexpr auto ownExecutable = "/proc/self/exe";

/// A place on the stack that holds a return address.
struct Slot {
    const std::uintptr_t* place = nullptr;
    std::uintptr_t address = 0;

    bool isUnchanged() const { return *place == address; }
};

/// Unwinding takes longer than a launch, so a known stack is recognised by its depth and its return address slots.
struct SeenStack {
    std::vector<Slot> slots;
    std::uint32_t number = 0;
};

struct StackTables {
    std::mutex lock;
    std::unordered_multimap<const void*, SeenStack> byDepth;
    std::unordered_map<std::string, std::uint32_t> native; ///< The keys here and in `python` are the encoded frames.
    std::unordered_map<std::string, std::uint32_t> python;
    std::unordered_map<std::string, std::uint32_t> files;
};

/// Returns the slots of the calling thread's frames that lie above a stack address.
std::vector<Slot> unwind(const void* above) {
    struct Walk {
        const void* above;
        std::vector<Slot> slots;
    } walk{above, {}};
    const auto visit = [](_Unwind_Context* context, void* data) {
        auto& [start, slots] = *static_cast<Walk*>(data);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as numbers.
        const Slot slot{reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1, _Unwind_GetIP(context)};
        if (slot.address != 0 && slot.place > start)
            slots.push_back(slot);
        return slots.size() < mostNativeFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, &walk);
    return std::move(walk.slots);
}

std::string programPath() {
    std::array<char, 4096> path{};
    return ::readlink(ownExecutable, path.data(), path.size() - 1) > 0 ? path.data() : "";
}

/// Converts each address to a file and an offset. Code that is in no file, such as a JIT compiler's, is left out.
std::vector<ReturnAddress> toFileOffsets(const std::vector<Slot>& slots) {
    std::vector<ReturnAddress> found;
    for (const auto& slot : slots) {
        std::pair search(slot.address, &found);
        const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
            const auto [address, list] = *static_cast<decltype(search)*>(data);
            const auto offset = address - object->dlpi_addr;
            const auto holdsIt = [offset](const ElfW(Phdr) & segment) {
                return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
            };
            if (std::none_of(object->dlpi_phdr, object->dlpi_phdr + object->dlpi_phnum, holdsIt))
                return 0;
            list->push_back({*object->dlpi_name == '\0' ? programPath() : object->dlpi_name, offset});
            return 1;
        };
        ::dl_iterate_phdr(visit, &search);
    }
    return found;
}

std::uint32_t numberOfFile(StackTables& tables, const std::string& path) {
    const auto [known, isNew] = tables.files.try_emplace(path, tables.files.size() + 1);
    if (isNew) {
        std::array<char, PATH_MAX> absolute{};
        struct stat status {};
        ::stat(path.c_str(), &status);
        tell(HostFile{known->second, ::realpath(path.c_str(), absolute.data()) != nullptr ? absolute.data() : path,
                      static_cast<std::uint64_t>(status.st_mtime)});
    }
    return known->second;
}

template <typename Stack>
std::uint32_t numberOfStack(std::unordered_map<std::string, std::uint32_t>& known, Stack stack) {
    std::string key;
    appendValue(key, stack.frames);
    if (const auto found = known.find(key); found != known.end())
        return found->second;
    if (known.size() == mostStacks)
        return 0;
    const auto number = stack.number = static_cast<std::uint32_t>(known.size() + 1);
    known.emplace(std::move(key), number);
    tell(std::move(stack));
    return number;
}

[[gnu::noinline]] std::uint32_t nativeStack() {
    auto& tables = singleton<StackTables>();
    const void* depth = __builtin_frame_address(0);
    std::unique_lock lock(tables.lock);
    // An unchanged return address proves that the next frame still exists, so only valid stack memory is read.
    for (auto [seen, end] = tables.byDepth.equal_range(depth); seen != end; ++seen) {
        if (std::ranges::all_of(seen->second.slots, &Slot::isUnchanged))
            return seen->second.number;
    }
    // The next two calls take the loader's lock, which a thread may hold while a library's constructor calls CUDA.
    lock.unlock();
    auto slots = unwind(depth);
    const auto addresses = toFileOffsets(slots);
    lock.lock();
    NativeStack stack;
    for (const auto& [file, address] : addresses)
        stack.frames.push_back({numberOfFile(tables, file), address});
    const auto number = numberOfStack(tables.native, std::move(stack));
    if (tables.byDepth.size() < mostStacks && std::ranges::all_of(slots, &Slot::isUnchanged))
        tables.byDepth.emplace(depth, SeenStack{std::move(slots), number});
    return number;
}

} // namespace

Callers callers() {
    Callers numbers{nativeStack()};
    if (auto frames = pythonFrames(); !frames.empty()) {
        auto& tables = singleton<StackTables>();
        const std::lock_guard lock(tables.lock);
        numbers.python = numberOfStack(tables.python, PythonStack{0, std::move(frames)});
    }
    return numbers;
}

std::vector<ReturnAddress> returnAddresses() {
    return toFileOffsets(unwind(nullptr));
}

} // namespace warpglass::inject
