#include "model/MachineCode.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass {
namespace {

/// Returns an instruction's opcode with its modifiers. The guard predicate is left out, as its number can change.
std::string opcodeOf(std::string_view text) {
    if (text.starts_with('@'))
        text = trim(text.substr(std::min(text.size(), text.find(' '))));
    return std::string(text.substr(0, text.find(' ')));
}

bool isLike(const ListedInstruction& instruction, int line, std::string_view opcode) {
    return !instruction.isProbe && instruction.line == line && opcodeOf(instruction.text) == opcode;
}

} // namespace

Breakpoint breakpointAt(const Disassembly& code, const ListedInstruction& instruction) {
    InstructionPlace place{.symbol = code.symbol, .offset = instruction.offset, .opcode = opcodeOf(instruction.text)};
    for (const auto& each : code.instructions)
        place.earlier += each.offset < instruction.offset && isLike(each, instruction.line, place.opcode) ? 1 : 0;
    return {.kind = BreakpointKind::Instruction,
            .file = instruction.line > 0 ? code.files.at(instruction.file) : "",
            .line = instruction.line,
            .function = code.function,
            .instruction = place};
}

const ListedInstruction* instructionOf(const Disassembly& code, const Breakpoint& breakpoint) {
    if (!breakpoint.instruction || breakpoint.instruction->symbol != code.symbol)
        return nullptr;
    const auto& place = *breakpoint.instruction;
    std::vector<const ListedInstruction*> alike;
    for (const auto& each : code.instructions) {
        if (isLike(each, breakpoint.line, place.opcode))
            alike.push_back(&each);
    }
    const auto unmoved = std::ranges::find(alike, place.offset, &ListedInstruction::offset);
    return unmoved != alike.end() ? *unmoved : place.earlier < alike.size() ? alike[place.earlier] : nullptr;
}

} // namespace warpglass
