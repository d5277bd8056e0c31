#include "probes/Memory.h"

#include "core/Text.h"

namespace warpglass::probes {
namespace {

static_assert(sizeof(Settings) == 64 && sizeof(Hit) == 128 && offsetof(Hit, before) % 32 == 0);

template <typename Record>
std::string bytesOf(const Record& record) {
    static_assert(std::has_unique_object_representations_v<Record>);
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

std::string symbolOf(ProbeId probe, std::string_view part) {
    return concat("__warpglass_probe_", static_cast<std::uint32_t>(probe), "_", part);
}

} // namespace

std::string markerOf(ProbeId probe) {
    return "\x7fWarpglass\xc5\x01" + bytesOf(probe);
}

std::string controlSymbol(ProbeId probe) {
    return symbolOf(probe, "control");
}

std::string columnSymbol(ProbeId probe, std::size_t expression) {
    return symbolOf(probe, concat("column_", expression));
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

Status preset(std::string& image, ProbeId probe, std::string_view bytes) {
    const auto blank = markerOf(probe) + std::string(bytes.size(), '\0');
    auto at = image.find(blank);
    if (at == std::string::npos)
        return failure("The rebuilt module has no room for a probe's settings.");
    for (; at != std::string::npos; at = image.find(blank, at + blank.size()))
        image.replace(at + settingsOffset, bytes.size(), bytes);
    return Done{};
}

} // namespace warpglass::probes
