#include "agent/Agent.h"
#include "base/Base64.h"
#include "base/Text.h"
#include "protocol/EditorMessages.h"

#include <algorithm>

namespace warpglass::agent {
namespace {

using engine::Engine;
namespace dap = protocol::dap;

Result<dap::MemoryContent> readMemory(Engine& session, const dap::ReadMemory& request) {
    constexpr std::uint64_t most = std::uint64_t{64} << 20U;
    std::string_view expression = request.memoryReference;
    if (const auto colon = expression.find(':'); colon != std::string_view::npos) {
        if (const auto frameId = parseNumber<int>(expression.substr(0, colon)))
            WG_CHECK(focusEditorFrame(session, *frameId));
        expression.remove_prefix(colon + 1);
    }
    WG_TRY(stop, session.inspection());
    std::string bytes;
    WG_TRY(read,
           stop->readMemory({std::string(expression), std::nullopt, request.offset, std::min(request.count, most)},
                            [&](const std::string& piece) { bytes += piece; }));
    if (!read.place)
        return badInput(read.problem);
    const auto gap = read.gaps.empty() ? ByteRange{bytes.size()} : read.gaps.front();
    return dap::MemoryContent{toHex(read.place->address + static_cast<std::uint64_t>(request.offset)), gap.size,
                              toBase64(std::string_view(bytes).substr(0, gap.start))};
}

/// The protocol wants exactly as many as were asked for, so those outside the function are marked as invalid.
Result<dap::InstructionList> disassemble(Engine& session, const EditorFormat& format, const dap::Disassemble& request) {
    constexpr unsigned most = 100'000;
    const auto reference = parseHex(request.memoryReference);
    if (!reference || request.instructionCount > most)
        return badInput(concat("disassemble takes an address, and up to ", most, " instructions."));
    const auto address = *reference + static_cast<std::uint64_t>(request.offset);
    WG_TRY(snapshot, snapshotOf(session, {.code = CodeRequest{address}}));
    const auto& code = *snapshot.code;
    const auto& all = code.instructions;
    if (all.empty())
        return badInput(code.problem);
    const auto here = std::ranges::lower_bound(all, address - code.start, {}, &ListedInstruction::offset) - all.begin();
    dap::InstructionList list;
    for (auto index = here + request.instructionOffset; list.instructions.size() < request.instructionCount; ++index) {
        const auto nearest = std::clamp<std::ptrdiff_t>(index, 0, std::ssize(all) - 1);
        const auto& each = all[static_cast<std::size_t>(nearest)];
        const auto beyond = static_cast<std::uint64_t>(index - nearest) * (code.onGpu ? instructionSize : 1);
        auto& shown =
            list.instructions.emplace_back(dap::DisassembledInstruction{toHex(code.start + each.offset + beyond)});
        if (index != nearest) {
            shown.presentationHint = "invalid";
            continue;
        }
        shown.instruction = each.text;
        shown.symbol = code.function;
        if (each.line > 0) {
            shown.location = format.sourceOf(code.files.at(each.file));
            shown.line = format.lineToEditor(each.line);
        }
    }
    return list;
}

} // namespace

std::optional<std::string> memoryReferenceOf(const Variable& variable, std::optional<int> frameId) {
    constexpr std::uint64_t leastGeneric = std::uint64_t{1} << 32U;
    if (variable.expression.empty() ||
        (variable.shape != VariableShape::Pointer && variable.shape != VariableShape::Array))
        return std::nullopt;
    const auto address = parseHex(split(variable.value.text, ' ').front());
    if (variable.shape == VariableShape::Pointer && address >= leastGeneric)
        return toHex(*address);
    return concat(frameId ? concat(*frameId) : "", ":", variable.expression);
}

void addEditorMemoryHandlers(Router& router, Agent& agent) {
    agent.onSession<dap::ReadMemory>(router, readMemory);
    agent.onSession<dap::Disassemble>(router, [&agent](Engine& session, const auto& request) {
        return disassemble(session, agent.reporter().editorFormat(), request);
    });
}

} // namespace warpglass::agent
