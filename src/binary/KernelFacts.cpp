#include "binary/KernelFacts.h"

#include "base/Text.h"
#include "binary/Attributes.h"
#include "binary/Origin.h"
#include "binary/Symbols.h"

#include <algorithm>

namespace warpglass::binary {
namespace {

constexpr std::string_view infoPrefix = ".nv.info.";
constexpr std::uint8_t bankAttribute = 0x0a;      ///< Holds the address of the first parameter, and the size of all.
constexpr std::uint8_t parameterAttribute = 0x17; ///< Holds a parameter's ordinal, and its offset from the first.
constexpr std::uint8_t largeParameterAttribute = 0x45;

std::string_view firstPtxWord(std::string_view text) {
    text = trim(text);
    return text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, isPtxWordCharacter) - text.begin()));
}

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + part.size()))
        ++count;
    return count;
}

/// ".extern .shared .align 16 .b8 bins[];" gives "bins".
std::vector<std::string_view> dynamicSharedArraysIn(std::string_view ptx) {
    constexpr std::string_view declaration = ".extern .shared";
    std::vector<std::string_view> names;
    for (auto at = ptx.find(declaration); at != std::string_view::npos; at = ptx.find(declaration, at + 1)) {
        const auto words = ptx.substr(at, ptx.find_first_of("[;", at) - at);
        names.push_back(words.substr(words.find_last_of(" \t") + 1));
    }
    return names;
}

} // namespace

FactsByKernel kernelFactsOf(std::string_view ptx) {
    constexpr std::string_view entry = ".entry";
    const auto arrays = dynamicSharedArraysIn(ptx);
    FactsByKernel kernels;
    for (auto at = ptx.find(entry); at != std::string_view::npos; at = ptx.find(entry, at + 1)) {
        const auto rest = ptx.substr(at + entry.size());
        const auto heading = rest.substr(0, rest.find_first_of("){;"));
        const auto whole = rest.substr(0, rest.find(entry));
        const auto body = whole.substr(0, whole.find(".func"));
        kernels[std::string(firstPtxWord(rest))] = {
            static_cast<unsigned>(occurrences(heading, ".param")),
            std::ranges::any_of(arrays, [&](auto name) { return contains(body, concat(" ", name, ";")); })};
    }
    return kernels;
}

FactsByKernel kernelFactsOf(const Elf& cubin) {
    const auto texts = embeddedPtxOf(cubin);
    auto kernels = texts.size() == 1 ? kernelFactsOf(texts.front()) : FactsByKernel();
    for (const auto& symbol : readSymbols(cubin)) {
        if (symbol.isKernel)
            kernels[std::string(symbol.name)].parameters = 0;
    }
    for (const auto& section : cubin.sections) {
        const auto kernel =
            section.name.starts_with(infoPrefix) ? kernels.find(section.name.substr(infoPrefix.size())) : kernels.end();
        for (const auto& attribute : kernel != kernels.end() ? readAttributes(section.bytes) : std::vector<Attribute>())
            kernel->second.parameters +=
                attribute.name == parameterAttribute || attribute.name == largeParameterAttribute ? 1 : 0;
    }
    return kernels;
}

std::optional<unsigned> parameterAddress(const Elf& cubin, std::string_view kernel, unsigned ordinal) {
    struct Content {
        std::uint32_t symbol;
        std::uint16_t first, second;
    };
    std::optional<unsigned> start;
    std::optional<unsigned> offset;
    for (const auto& [name, bytes] : readAttributes(cubin.bytesOf(concat(infoPrefix, kernel)))) {
        const auto content = readAt<Content>(bytes, 0);
        if (name == bankAttribute && bytes.size() >= sizeof content)
            start = content.first;
        if (name == parameterAttribute && bytes.size() >= sizeof content && content.first == ordinal)
            offset = content.second;
    }
    return start && offset ? std::optional(*start + *offset) : std::nullopt;
}

} // namespace warpglass::binary
