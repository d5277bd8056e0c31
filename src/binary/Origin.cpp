#include "binary/Origin.h"

#include "base/Text.h"
#include "binary/Bytes.h"
#include "binary/Program.h"

#include <algorithm>

namespace warpglass::binary {
namespace {

struct NoteHeader {
    std::uint32_t nameSize, contentSize, type;
};

/// The contents of the notes in a section.
std::vector<std::string_view> notesIn(std::string_view section) {
    const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
    std::vector<std::string_view> notes;
    for (std::uint64_t at = 0; fits(section, at, sizeof(NoteHeader));) {
        const auto header = readAt<NoteHeader>(section, at);
        at += sizeof header + padded(header.nameSize);
        if (fits(section, at, header.contentSize))
            notes.push_back(section.substr(at, header.contentSize));
        at += padded(header.contentSize);
    }
    return notes;
}

/// Returns, for example, 90 for a cubin that was assembled from PTX for compute_90.
unsigned virtualArchitectureOf(std::string_view bytes, const Elf& cubin) {
    constexpr std::uint64_t flagsOffset = 48;
    constexpr std::uint64_t abiVersionOffset = 8;
    constexpr std::uint8_t lastAbiWithFlag = 7;
    if (readAt<std::uint8_t>(bytes, abiVersionOffset) <= lastAbiWithFlag)
        return readAt<std::uint8_t>(bytes, flagsOffset + 2);
    const auto notes = notesIn(cubin.bytesOf(".note.nv.cuinfo"));
    return notes.empty() ? 0 : readAt<std::uint16_t>(notes.front(), 2);
}

/// Strips a line's comment and blanks, because a fat binary keeps its PTX without comments and with fewer blanks.
std::string withoutLayout(std::string_view line) {
    std::string text(line.substr(0, line.find("//")));
    std::erase_if(text, [](char each) { return each == ' ' || each == '\t' || each == '\r'; });
    return text;
}

/// Whether the PTX has all the lines of the embedded text, in their order.
bool followsLinesOf(std::string_view embedded, std::string_view ptx) {
    const auto whole = split(textAt(ptx, 0), '\n');
    auto next = whole.begin();
    for (const auto line : split(embedded, '\0')) {
        const auto wanted = withoutLayout(line);
        if (wanted.empty())
            continue;
        next = std::find_if(next, whole.end(), [&](auto each) { return withoutLayout(each) == wanted; });
        if (next++ == whole.end())
            return false;
    }
    return true;
}

} // namespace

std::vector<std::string_view> embeddedPtxOf(const Elf& cubin) {
    std::vector<std::string_view> texts;
    for (const auto& section : cubin.sections) {
        if (section.name.starts_with(".nv_debug_ptx_txt"))
            texts.push_back(section.bytes);
    }
    return texts;
}

bool isAssembledFrom(const Image& cubin, std::string_view cubinBytes, const Image& ptx, std::string_view ptxText) {
    const auto elf = readElf(cubinBytes);
    if (!elf)
        return false;
    if (const auto texts = embeddedPtxOf(*elf); texts.size() == 1)
        return followsLinesOf(texts.front(), ptxText);
    const auto [major, minor] = ptx.architecture.capability;
    return std::cmp_equal(virtualArchitectureOf(cubinBytes, *elf), major * 10 + minor) &&
           cubin.architecture.reach == ptx.architecture.reach;
}

std::string assemblerOptionsOf(const Elf& cubin) {
    // Each tool leaves a note that has a version, the offsets of five strings, and then those strings.
    struct ToolNote {
        std::uint32_t version, file, tool, release, build, options;
    };
    for (const auto note : notesIn(cubin.bytesOf(".note.nv.tkinfo"))) {
        const auto fields = readAt<ToolNote>(note, 0);
        if (!textAt(note, sizeof fields + fields.tool).starts_with("ptxas"))
            continue;
        std::vector<std::string> kept;
        bool isValueToDrop = false;
        for (const auto word : split(textAt(note, sizeof fields + fields.options), ' ')) {
            const bool takesValue = word == "-o" || word == "-arch" || word == "-m";
            const bool isOurs = takesValue || word.ends_with(".ptx") || word == "-c" || word == "-v";
            if (!std::exchange(isValueToDrop, takesValue) && !isOurs && !word.empty())
                kept.emplace_back(word);
        }
        return join(kept, " ");
    }
    return debugLevelOf(cubin) == DebugLevel::Full ? "-g" : debugLevelOf(cubin) == DebugLevel::Lines ? "-lineinfo" : "";
}

std::optional<Architecture> targetOf(std::string_view ptx) {
    const auto words = between(ptx, ".target", "\n").value_or("");
    const auto start = words.find("sm_");
    if (start == std::string_view::npos)
        return std::nullopt;
    const auto name = words.substr(start + 3);
    const auto digits = name.substr(0, name.find_first_not_of("0123456789"));
    const auto number = parseNumber<int>(digits).value_or(0);
    const auto suffix = name.substr(digits.size(), 1);
    using enum Architecture::Reach;
    return Architecture{true, {number / 10, number % 10}, suffix == "a" ? Exact : suffix == "f" ? Family : Onward};
}

} // namespace warpglass::binary
