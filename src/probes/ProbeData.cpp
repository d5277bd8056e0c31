#include "probes/ProbeData.h"

#include "base/Text.h"

namespace warpglass::probes {
namespace {

static_assert(sizeof(Settings) == 72 && sizeof(Hit) == 128 && offsetof(Hit, before) % 32 == 0);

template <typename Record>
std::string bytesOf(const Record& record) {
    static_assert(std::has_unique_object_representations_v<Record>);
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

std::string symbolOf(ProbeId probe, std::string_view part) {
    return concat(symbolStem, "probe_", static_cast<std::uint32_t>(probe), "_", part);
}

} // namespace

std::string withTag(std::string text, std::string_view tag) {
    return replaceAll(std::move(text), symbolStem, concat(symbolStem, tag));
}

std::string markerOf(ProbeId probe) {
    return "\x7fWarpglass\xc5\x01" + bytesOf(probe);
}

std::string controlSymbol(ProbeId probe) {
    return symbolOf(probe, "control");
}

std::string columnSymbol(ProbeId probe, std::size_t expression) {
    return symbolOf(probe, concat("column_", expression));
}

std::string launchSymbol(ProbeId probe) {
    return symbolOf(probe, "launch");
}

std::string passesSymbol(ProbeId probe) {
    return symbolOf(probe, "passes");
}

std::string controlBytes(const Settings& settings, std::span<const std::uint64_t> constants) {
    auto bytes = bytesOf(settings);
    for (const auto constant : constants)
        bytes += bytesOf(constant);
    return bytes;
}

std::string controlBytes(const std::array<WatchedRange, mostWatchedRanges>& ranges) {
    return bytesOf(ranges);
}

std::vector<std::size_t> presetOffsets(std::string_view image, ProbeId probe) {
    const auto marker = markerOf(probe);
    std::vector<std::size_t> offsets;
    for (auto at = image.find(marker); at != std::string::npos; at = image.find(marker, at + marker.size()))
        offsets.push_back(at + settingsOffset);
    return offsets;
}

Status preset(std::string& image, ProbeId probe, std::string_view bytes) {
    const auto offsets = presetOffsets(image, probe);
    if (offsets.empty() || offsets.back() + bytes.size() > image.size())
        return failure("The rebuilt module has no room for a probe's settings.");
    for (const auto offset : offsets)
        image.replace(offset, bytes.size(), bytes);
    return Done{};
}

} // namespace warpglass::probes
