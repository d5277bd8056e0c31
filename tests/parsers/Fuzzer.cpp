// libFuzzer's entry. WARPGLASS_PARSER names the parser.
#include "parsers/Parsers.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    static const char* const name = std::getenv("WARPGLASS_PARSER");
    static const auto feed = warpglass::test::parsers().at(name != nullptr ? name : "");
    feed({bytes, size});
    return 0;
}
