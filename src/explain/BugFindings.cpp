#include "explain/BugFindings.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/Symbols.h"
#include "explain/MemoryHistory.h"
#include "explain/WindowsAdvice.h"
#include "gpu/Modes.h"
#include "model/Numbers.h"
#include "model/ShortNames.h"

#include <algorithm>
#include <map>
#include <utility>

namespace warpglass::explain {
namespace {

using Word = BugLaunch::Word;

std::string describeLaunchOf(const BugLaunch& launch) {
    return concat(launch.ordinal > 0 ? concat("launch ", launch.ordinal) : "a launch", " of ", shortened(launch.kernel),
                  "<<<(", toString(launch.gridDim), "), (", toString(launch.blockDim), ")>>>",
                  launch.isInGraph              ? ", in a graph that was launched"
                  : launch.launchedFrom.empty() ? ""
                                                : ", which was made",
                  describeCall(launch.launchedFrom));
}

std::string atSite(const CheckedSite& site) {
    const auto place = usersPlaceIn(site.chain);
    return place.file.empty() ? " in " + shortened(place.function) : " at " + describe(place);
}

/// The message is "Thread … of block … ", `what`, the line, `more`, and then the launch.
Finding findingAt(FindingCode code, const Sighting& sighting, std::string_view what, std::string_view more,
                  std::string remedy, const BugLaunch& launch) {
    const auto place = usersPlaceIn(sighting.site->chain);
    if (place.file.empty())
        remedy += " To get the line, build the kernel with -lineinfo.";
    return {.code = code,
            .message = concat("Thread (", toString(sighting.thread), ") of block (", toString(sighting.block), ") ",
                              what, atSite(*sighting.site), ". ", more, more.empty() ? "" : " ", "That was in ",
                              describeLaunchOf(launch), "."),
            .remedy = std::move(remedy),
            .file = place.file,
            .line = place.line,
            .launchedFrom = launch.launchedFrom};
}

/// Returns a sentence such as " The pointer is argument 2.", or an empty text.
std::string argumentSentenceFor(std::uint64_t pointer, const std::optional<Allocation>& allocation,
                                const BugLaunch& launch) {
    const auto& words = launch.arguments;
    const auto nameOfWord = [](const Word& word) {
        return concat(word.isMember ? "a member of " : "", "argument ", word.position);
    };
    if (const auto same = std::ranges::find(words, pointer, &Word::value); same != words.end() && same->size == 8)
        return concat(" The pointer is ", nameOfWord(*same), ".");
    const auto into =
        std::ranges::find_if(words, [&](const Word& each) { return allocation && allocation->holds(each.value); });
    return into != words.end() ? concat(" That is the memory of ", nameOfWord(*into), ".") : "";
}

std::string describePosition(std::int64_t offset, std::uint64_t size, std::string_view memory) {
    const auto past = offset - static_cast<std::int64_t>(size);
    return offset < 0  ? concat("The address is ", counted(-static_cast<std::uint64_t>(offset), "byte"),
                                " before the start of ", memory, ".")
           : past > 0  ? concat("The address is ", counted(static_cast<std::uint64_t>(past), "byte"),
                                " past the end of ", memory, ".")
           : past == 0 ? concat("The address is the first byte past the end of ", memory, ".")
                       : concat("The access begins at byte ", offset, " of ", memory, ", and goes on past its end.");
}

/// Says how an index of 32 bits has wrapped, if it would otherwise have led into the allocation or just before it.
std::string wrapSentence(std::int64_t distance, std::uint64_t room, unsigned accessSize) {
    constexpr std::int64_t range = std::int64_t{1} << 32U;
    constexpr std::int64_t near = std::int64_t{1} << 20U;
    for (std::int64_t element = accessSize; element > 0; element /= 2) {
        const auto index = distance / element;
        if (index < -near && index >= -range / 2 && std::cmp_less((index + range) * element, room))
            return concat(" Its index of ", index, " is what ", index + range,
                          " becomes in a signed integer of 32 bits, and that element is in the allocation.");
        if (index < range && index >= range - near / 256)
            return concat(" Its index of ", index, " is what ", index - range,
                          " becomes in an unsigned integer of 32 bits.");
    }
    return {};
}

std::string nameOfVariable(const CheckedSite& site) {
    const auto name = binary::readableName(site.variable);
    return name.substr(name.rfind(':') + 1);
}

std::string describeVariable(const CheckedSite& site, std::uint64_t size) {
    const auto space = site.space == MemorySpace::Shared     ? "shared"
                       : site.space == MemorySpace::Constant ? "constant"
                                                             : "device";
    if (site.space == MemorySpace::Local)
        return concat("the function's arrays in local memory, which have ", counted(size, "byte"));
    if (site.variable.empty())
        return concat("its memory, which has ", counted(size, "byte"));
    return concat("the ", space, " variable ", nameOfVariable(site), ", which has ", counted(size, "byte"));
}

std::string numberOf(std::uint64_t bits, std::string_view opcode) {
    using enum NumberType::Kind;
    const auto type = opcode.substr(opcode.rfind('.') + 1);
    const NumberType number{type.starts_with("bf") ? BFloat : Float, type == "f64" ? 8U : type == "f32" ? 4U : 2U};
    return elementText({number, type.ends_with("x2") ? 2U : 1U}, reinterpret_cast<const char*>(&bits));
}

std::string describeOperation(const Sighting& operation) {
    const auto& site = *operation.site;
    const auto name = site.opcode.substr(0, site.opcode.find('.'));
    const auto operand = [&](std::size_t index) { return numberOf(operation.values.at(index), site.opcode); };
    if (contains(name, "mma"))
        return "a matrix product on the tensor cores";
    if (name == "cvt")
        return "a conversion from FP8";
    if (const auto arithmetic = asArithmetic(name, operand(1), operand(2)))
        return *arithmetic;
    return isAnyOf(name, {"fma", "mad"}) ? concat(operand(1), " * ", operand(2), " + ", operand(3))
                                         : concat(name, "(", operand(1), ")");
}

std::string describeArguments(const BugLaunch& launch) {
    constexpr std::size_t mostListed = 16;
    std::vector<std::string> parts;
    for (const auto& [position, isMember, size, value, allocation] : launch.arguments) {
        if (allocation)
            parts.push_back(concat(isMember ? "a member of " : "", "argument ", position, " points into ",
                                   describeAllocation(*allocation)));
        else if (!isMember)
            parts.push_back(concat("argument ", position, " is ", value < (1U << 28U) ? concat(value) : toHex(value)));
    }
    parts.resize(std::min(parts.size(), mostListed));
    return parts.empty() ? "" : concat(" In that launch, ", join(parts, "; "), ".");
}

Finding withAllocation(Finding finding, const std::optional<Allocation>& allocation) {
    if (allocation)
        std::tie(finding.allocatedAt, finding.freedAt) = std::tie(allocation->allocatedAt, allocation->freedAt);
    return finding;
}

} // namespace

Finding badAccessFinding(const Sighting& access, const AccessEvidence& evidence, const BugLaunch& launch) {
    using enum FindingCode;
    constexpr std::uint64_t mostSharedBytes = std::uint64_t{256} << 10U;
    constexpr std::uint64_t nullRange = 65536;
    const auto& site = *access.site;
    const auto& allocation = evidence.allocation;
    const auto address = access.values[0];
    const auto root = access.values[1];
    const auto start = allocation ? allocation->address : access.values[2];
    const auto size = allocation ? allocation->size : access.values[3];
    const auto offset = static_cast<std::int64_t>(address - start);
    const auto argument = argumentSentenceFor(root, allocation, launch);
    const auto found = [&](FindingCode code, std::string_view how, const std::string& more, std::string remedy) {
        return withAllocation(
            findingAt(code, access, concat(site.writes ? "writes " : "reads ", counted(site.size, "byte"), " ", how),
                      more, std::move(remedy), launch),
            allocation);
    };
    const auto isKnown = size != UINT64_MAX;
    if (allocation && allocation->isFreed)
        return found(UseAfterFree, "of memory that has been freed",
                     concat("The pointer leads into ", describeAllocation(*allocation), ".", argument), freedRemedy);
    if (evidence.isHostPointer && site.loadsCallee)
        return found(HostPointer, "through a pointer to the host's memory",
                     concat("It is looking up the function to call in a table at ", toHex(root),
                            ", which the GPU cannot reach."),
                     "If the call is virtual, its object was constructed on the host and then copied. Construct it in "
                     "a kernel.");
    if (evidence.isHostPointer)
        return found(HostPointer, "through a pointer to the host's memory",
                     concat("The GPU cannot reach ", toHex(root), ".", argument), hostRemedy);
    if (address % site.size != 0 && (!isKnown || address - start < size))
        return found(MisalignedAddress, "at an address that is not a multiple of that size",
                     isKnown ? concat("The address is byte ", offset, " of ",
                                      allocation ? describeAllocation(*allocation) : describeVariable(site, size), ".",
                                      argument)
                             : concat("The address is ", toHex(address), "."),
                     "Look for a cast to a wider type, at an offset that the type's size does not divide.");
    if (site.isDynamicShared && address - start < mostSharedBytes)
        return found(SharedMemorySize, "beyond its block's dynamic shared memory",
                     concat("The launch gave it ", counted(size, "byte"), " of that, and this access needs ",
                            offset + site.size, "."),
                     concat("Give the size of the extern __shared__ array, in bytes, as the launch's third argument.",
                            size == 0 ? "" : " If that size is right, the index is too large."));
    if (isKnown) {
        const auto wrap =
            allocation ? wrapSentence(static_cast<std::int64_t>(address - root), start + size - root, site.size) : "";
        return found(
            wrap.empty() ? OutOfBounds : IndexOverflow, "out of bounds",
            concat(describePosition(offset, size,
                                    allocation ? describeAllocation(*allocation) : describeVariable(site, size)),
                   argument, wrap),
            wrap.empty()
                ? "Check the index against the size of the array."
                : "Compute the index in a signed 64-bit type. Convert to that type before the first multiplication.");
    }
    if (root < nullRange)
        return found(NullPointer, "through a null pointer", concat("The address is ", toHex(address), ".", argument),
                     "Check that the memory was allocated, and that the allocation succeeded.");
    if (evidence.isCutPointer)
        return found(TruncatedPointer, "through a pointer that has lost its upper half",
                     concat("The pointer is ", toHex(root), ".", argument),
                     "Look for a cast of the pointer to an integer of 32 bits.");
    return found(OutOfBounds, "outside all of the GPU's memory",
                 concat("The address is ", toHex(address), ", and its pointer leads into no allocation.", argument),
                 "Check where the pointer gets its value. It may never have been set.");
}

Finding abortFinding(const Sighting& abort, std::string_view condition, const BugLaunch& launch) {
    const bool isTrap = abort.site->opcode == "trap";
    return findingAt(isTrap ? FindingCode::DeviceFault : FindingCode::DeviceAssert, abort,
                     isTrap ? "runs a trap instruction" : "fails an assertion",
                     condition.empty() ? "" : concat("Its condition is ", condition, "."),
                     "Step back in the recording to see what led to it.", launch);
}

Finding raceFinding(const Sighting& first, const Sighting& second, bool isInOneWarp, const BugLaunch& launch) {
    const auto verbOf = [](const Sighting& each) {
        return !each.site->writes ? "reads" : startsWithAny(each.site->opcode, {"atom", "red"}) ? "updates" : "writes";
    };
    const auto& named = second.site->variable.empty() ? *first.site : *second.site;
    const auto one = usersPlaceIn(first.site->chain);
    const auto other = usersPlaceIn(second.site->chain);
    const auto barrier = isInOneWarp ? "__syncwarp()" : "__syncthreads()";
    const bool isOneLine = one.file == other.file && one.line == other.line;
    const bool wraps = one.file == other.file && other.line < one.line;
    const auto remedy =
        first.site == second.site ? "Let only one thread write each element, or use an atomic operation."
        : other.file.empty()      ? concat("Put ", barrier, " between the two accesses.")
        : isOneLine               ? concat("Put ", barrier,
                                           " between that line's reading and its writing, and after it if it is in a loop. If "
                                                         "several threads change one element, use an atomic operation.")
                                  : concat("Put ", barrier, " between ", describe(one), " and ", describe(other),
                             wraps ? ", such as at the end of the loop that they are in." : ".");
    return findingAt(FindingCode::Race, second,
                     concat(verbOf(second), " ", counted(second.site->size, "byte"), " of ",
                            named.variable.empty() ? "shared memory" : "the shared variable " + nameOfVariable(named)),
                     concat("Thread (", toString(first.thread), ")", isInOneWarp ? " of the same warp " : " ",
                            verbOf(first), " the same memory", atSite(*first.site),
                            ", and no barrier lies between the two."),
                     remedy, launch);
}

Finding nanMadeFinding(const Sighting& operation, const Sighting& store, const BugLaunch& launch) {
    const auto text = describeOperation(operation);
    const bool isProduct = contains(operation.site->opcode, "mma");
    return findingAt(
        FindingCode::FirstNan, operation, "makes a NaN",
        concat("It computes ", text,
               isProduct ? ", and no operand is a NaN. So an infinity has met a zero or the opposite infinity" : "",
               ". The launch then stores a NaN", atSite(*store.site), "."),
        isProduct || contains(text, "inf")
            ? "Find where the infinity comes from, or handle that case separately."
            : "Keep the operands within the operation's domain, or handle that case separately.",
        launch);
}

Finding nanLoadedFinding(const Sighting& load, const std::optional<Allocation>& allocation, const BugLaunch& launch) {
    const auto address = load.values[0];
    return withAllocation(
        findingAt(FindingCode::FirstNan, load, "loads a NaN from memory",
                  allocation ? concat(load.site->opcode.starts_with("wmma") ? "It lies in the tile that begins at byte "
                                                                            : "It lies at byte ",
                                      address - allocation->address, " of ", describeAllocation(*allocation), ".",
                                      argumentSentenceFor(allocation->address, allocation, launch))
                             : "",
                  "No checked operation made it. Look at what filled that memory: a copy from the "
                  "host, an unchecked kernel, or nothing at all.",
                  launch),
        allocation);
}

Finding nanGivenFinding(const Sighting& use, const BugLaunch& launch) {
    if (contains(use.site->opcode, "mma"))
        return findingAt(FindingCode::FirstNan, use, "gets a NaN from a matrix product on the tensor cores",
                         use.site->opcode.starts_with("wgmma")
                             ? "Warpglass cannot see its operands. Either one of them is a NaN, or an infinity has met "
                               "a zero or the opposite infinity."
                             : "One of its operands is a NaN already, which no checked operation made.",
                         "Check the two matrices, and whether each tile in shared memory is filled in full.", launch);
    return findingAt(FindingCode::FirstNan, use, "is the first to compute with a NaN",
                     concat("It computes ", describeOperation(use),
                            ". No operation made that NaN, and no load from global memory was seen to bring it."),
                     "Step back in the recording to its source. That may be an argument, a constant, or a math "
                     "function outside its domain.",
                     launch);
}

/// The driver's line is like "a.cu:12: void f(int): block: [1,0,0], thread: [5,0,0] Assertion `n > 0` failed."
std::optional<PrintedAssertion> firstAssertionIn(std::string_view output) {
    for (const auto line : split(output, '\n')) {
        const auto block = parseTriple<BlockTag>(between(line, ": block: [", "]").value_or("?"));
        const auto thread = parseTriple<ThreadTag>(between(line, ", thread: [", "]").value_or("?"));
        const auto condition = between(line, "Assertion `", "` failed");
        const auto place = parseFileAndLine(line.substr(0, line.find(": ")));
        if (block && thread && condition && place)
            return PrintedAssertion{{"", place->file, place->line}, *block, *thread, std::string(*condition)};
    }
    return std::nullopt;
}

Finding launchFaultFinding(const std::string& error, const std::optional<PrintedAssertion>& assertion, bool isChecked,
                           bool isSure, const BugLaunch& launch) {
    const auto what =
        assertion ? concat("Thread (", toString(assertion->thread), ") of block (", toString(assertion->block),
                           ") fails the assertion ", assertion->condition, " at ", describe(assertion->place), ".")
                  : concat("The GPU has faulted: ", error, ".");
    const auto place = callOfUser(launch.launchedFrom);
    return {
        .code = assertion || contains(error, "assert") ? FindingCode::DeviceAssert : FindingCode::DeviceFault,
        .message = concat(what, isSure ? " That was in " : " Several launches were running, and the first of them was ",
                          describeLaunchOf(launch), ".", describeArguments(launch)),
        .remedy =
            assertion ? "Check the values that this call is given against the assertion."
            : isChecked
                ? "No check saw the cause. It may be a stack overflow, a call through a bad pointer, "
                  "or a bulk or matrix copy. Debug the launch live, or run Compute Sanitizer."
                : "Warpglass could not add checks to that kernel. Look at the sizes and the contents of its arguments.",
        .file = place.file,
        .line = place.line,
        .launchedFrom = launch.launchedFrom};
}

Finding refusedLaunchFinding(const std::string& error, const BugLaunch& launch) {
    const auto place = callOfUser(launch.launchedFrom);
    return {.code = FindingCode::LaunchRejected,
            .message = concat("The driver refused ", describeLaunchOf(launch), ": ", error, "."),
            .remedy = "Check the sizes of its grid, its blocks and its shared memory. A trace of the program says "
                      "which limit it is over.",
            .file = place.file,
            .line = place.line,
            .launchedFrom = launch.launchedFrom};
}

Finding stillRunningFinding(const std::string& kernel, unsigned ordinal) {
    return {FindingCode::AnotherRunNeeded, concat("Launch ", ordinal, " of ", shortened(kernel), " has not ended."),
            "Record that launch to see where its threads wait."};
}

Finding notCheckedFinding(const std::vector<std::string>& unchecked, const Release& gpu) {
    return {FindingCode::NotChecked,
            concat("The program failed, and no check found a cause. But ", counted(unchecked.size(), "kernel"),
                   " had no checks, such as ", shortened(unchecked.back()), "."),
            ptxAdvice(gpu)};
}

std::string ptxAdvice(const Release& gpu) {
    if (gpu::ownPlatform() == Platform::Windows)
        return "A kernel can be checked only if its program keeps its PTX. " + visualStudioPtxAdvice(gpu);
    const auto number = concat(gpu.major, gpu.minor);
    return concat("A kernel can be checked only if its program keeps its PTX. Build a PyTorch extension with "
                  "TORCH_CUDA_ARCH_LIST=",
                  toString(gpu), "+PTX, a CMake project with CMAKE_CUDA_ARCHITECTURES=", number,
                  ", or with nvcc -arch=sm_", number, ".");
}

} // namespace warpglass::explain
