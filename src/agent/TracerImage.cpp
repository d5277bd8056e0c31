#include "agent/TracerImage.h"

asm(".pushsection .rodata\n"
    "tracerStart: .incbin \"" WARPGLASS_TRACER "\"\n"
    "tracerEnd:\n"
    ".balign 8\n"
    "tracerSize: .quad tracerEnd - tracerStart\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char tracerStart;
extern "C" __attribute__((visibility("hidden"))) const std::size_t tracerSize;

namespace warpglass::agent {

std::string_view tracerImage() {
    return {&tracerStart, tracerSize};
}

} // namespace warpglass::agent
