#pragma once

#include <map>
#include <string_view>

namespace warpglass::test {

/// Takes any bytes through a parser, and through what uses its result.
using ParserFeed = void (*)(std::string_view bytes);

/// By name, for the fuzzer and the benchmark.
const std::map<std::string_view, ParserFeed>& parsers();

} // namespace warpglass::test
