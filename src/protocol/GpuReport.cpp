#include "protocol/GpuReport.h"

#include "protocol/Framing.h"

namespace warpglass::protocol {

std::string frameGpus(const GpuList& gpus) {
    return frame({.type = Envelope::Type::Event, .name = "gpus", .payload = encode(gpus)});
}

std::optional<GpuList> findGpus(std::string_view output) {
    FrameReader reader;
    reader.feed(output.substr(std::min(output.find("Content-Length"), output.size())));
    const auto report = reader.next();
    if (!report || !*report)
        return std::nullopt;
    auto gpus = decode<GpuList>((*report)->payload);
    return gpus ? std::optional(std::move(*gpus)) : std::nullopt;
}

} // namespace warpglass::protocol
