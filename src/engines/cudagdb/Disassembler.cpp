#include "engines/cudagdb/Disassembler.h"

#include "base/Text.h"
#include "binary/PtxText.h"
#include "binary/Symbols.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/MiChannel.h"
#include "model/Expression.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

void takeInstruction(Disassembly& code, const mi::Value& row, const Frame& place) {
    const auto address = parseHex(row["address"].text).value_or(0);
    if (code.instructions.empty()) {
        code.symbol = row["func-name"].text;
        code.start = address - parseNumber<std::uint64_t>(row["offset"].text).value_or(0);
    }
    auto file = std::ranges::find(code.files, place.file);
    if (file == code.files.end())
        file = code.files.insert(file, place.file);
    code.size = address - code.start;
    code.instructions.push_back(
        {code.size, std::string(trim(row["inst"].text)), static_cast<unsigned>(file - code.files.begin()), place.line});
}

Disassembly decodeListing(const Reply& reply) {
    Disassembly code{.problem = reply.message()};
    for (const auto& item : reply.results["asm_insns"].items) {
        if (item.has("address"))
            takeInstruction(code, item, {});
        for (const auto& row : item["line_asm_insn"].items)
            takeInstruction(code, row, decodeFrame(item));
    }
    if (!code.instructions.empty() && code.instructions.front().text.starts_with("Cannot"))
        return {.problem = "cuda-gdb cannot disassemble it. It needs nvdisasm and cuobjdump, as the doctor checks."};
    return code;
}

void addPtx(Disassembly& code, const platform::Path& module) {
    const auto file = platform::MappedFile::open(module, "module");
    const auto cubin = binary::readElf(file ? (*file)->bytes() : "");
    if (!cubin)
        return;
    const auto statements = binary::ptxOf(*cubin, code.symbol, code.start);
    bool isProbe = false;
    for (auto& instruction : code.instructions) {
        if (const auto found = statements.find(instruction.offset); found != statements.end()) {
            instruction.ptx = found->second.text;
            isProbe = found->second.isProbe;
        }
        instruction.isProbe = isProbe;
    }
}

} // namespace

Result<Disassembly> Disassembler::read(std::uint64_t address) {
    constexpr std::uint64_t bytesWithoutSymbol = 512;
    const auto whole = concat("-data-disassemble -a ", toHex(address), " -- 4");
    const auto onward =
        concat("-data-disassemble -s ", toHex(address), " -e ", toHex(address + bytesWithoutSymbol), " -- 4");
    Disassembly code;
    // The first try may fail in cuda-gdb 13.1.
    for (const auto& command : {whole, whole, onward}) {
        WG_TRY(replies, m_channel.runAll({command}));
        if (code = decodeListing(replies[0]); !code.instructions.empty())
            break;
    }
    return code;
}

Result<const Disassembly*> Disassembler::functionAt(std::uint64_t address) {
    WG_TRY(module, m_modules.fileAt(address, {}));
    if (!m_last.instructions.empty() && address - m_last.start <= m_last.size && module == m_lastHome)
        return &m_last;
    WG_TRY(code, read(address));
    code.onGpu = !module.empty();
    code.function = code.symbol.empty()             ? toHex(code.start)
                    : code.symbol.starts_with("_Z") ? binary::readableName(code.symbol)
                                                    : withoutParameters(code.symbol);
    addPtx(code, module);
    m_lastHome = module;
    m_last = std::move(code);
    return &m_last;
}

} // namespace warpglass::cudagdb
