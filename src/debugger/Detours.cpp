#include "debugger/Detours.h"

#include "debugger/Evaluation.h"
#include "debugger/Memory.h"

#include <array>

namespace warpglass::debugger {
namespace {

/// All that a call may change, with the arguments first and in their order.
constexpr std::array registers{"$rdi", "$rsi", "$rdx", "$rcx", "$r8", "$r9", "$rax", "$r10", "$r11", "$rsp"};
constexpr std::uint64_t redZone = 128;
constexpr std::uint64_t stackAlignment = 16;

} // namespace

Status Detours::begin(const Halt& halt, std::string_view function, const std::vector<std::int64_t>& arguments) {
    WG_TRY(entry, m_memory.numberOf(concat("&", function)));
    Detour detour{halt.selection.frame.address};
    std::uint64_t stack = 0;
    for (const auto* name : registers) {
        WG_TRY(value, m_memory.numberOf(name));
        detour.undo.push_back(concat(name, " = ", toHex(value)));
        stack = value;
    }
    stack = (stack - redZone) / stackAlignment * stackAlignment - sizeof detour.address;
    std::vector assignments{concat("*(unsigned long*)", toHex(stack), " = ", toHex(detour.address))};
    for (std::size_t index = 0; index < arguments.size(); ++index)
        assignments.push_back(concat(registers.at(index), " = ", arguments[index], "L"));
    assignments.insert(assignments.end(), {"$rsp = " + toHex(stack), "$pc = " + toHex(entry)});
    if (const auto begun = assign(assignments); !begun)
        return failure("A thread of the program could not be steered. " + begun.error().message);
    m_detours[halt.selection.hostThread] = std::move(detour);
    return Done{};
}

Result<std::optional<std::uint64_t>> Detours::finish(const Halt& halt) {
    const auto found = m_detours.find(halt.selection.hostThread);
    if (halt.selection.gpu || found == m_detours.end() || found->second.address != halt.selection.frame.address)
        return std::optional<std::uint64_t>();
    const auto detour = std::move(m_detours.extract(found).mapped());
    WG_TRY(returned, m_memory.numberOf("$rax"));
    WG_CHECK(assign(detour.undo));
    return std::optional(returned);
}

Status Detours::assign(const std::vector<std::string>& assignments) {
    for (const auto& assignment : assignments) {
        const auto reply = m_channel.run(evaluateCommand(assignment));
        if (reply)
            continue;
        // After it has written a register, cuda-gdb walks the stack, and fails in libraries such as cuBLAS.
        const auto holds = m_memory.numberOf(replaceAll(assignment, " = ", " == "));
        if (!holds || *holds == 0)
            return reply.error();
    }
    return Done{};
}

} // namespace warpglass::debugger
