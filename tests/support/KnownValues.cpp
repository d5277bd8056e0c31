#include "support/KnownValues.h"

#include "base/Text.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

/// By expression. Nothing stands for a value that no register holds on every path.
using Computed = std::map<std::string, std::optional<long double>>;

long long factorialPlusDepths(long long n, long long depth) {
    return n <= 1 ? 1 : factorialPlusDepths(n - 1, depth + 1) * n + depth;
}

Computed computedInBranches(const Checkpoint& at, long long t) {
    const auto input = t * 7 % 64;
    const auto x = t % 2 == 1 ? input * 3 : input - 100;
    const auto s = t % 3 == 0 ? 5 : 0;
    const auto k = at.pass - 1;
    const std::map<int, Computed> byLine{
        {15, {{"x", x}}},
        {18, {{"acc", t * k * (k - 1) / 2}, {"k", k}}},
        {24, {{"a", k % 2 == 0 ? 1000 + t : t}, {"b", k % 2 == 0 ? 1000 + t : t}}},
        {33, {{"a", 1000 + t}, {"q", 2 * t}, {"s", s}, {"n", 500 - t}, {"*in", input}, {"x", x}}},
        {34, {{"acc", 10 * t}, {"s", s}, {"n", 500 - t}}}};
    return byLine.at(at.line);
}

Computed computedBy(const Checkpoint& at, long long t) {
    if (at.line <= 34)
        return computedInBranches(at, t);
    long long root = 0;
    while ((root + 1) * (root + 1) <= t)
        ++root;
    const auto product = factorialPlusDepths(t % 5 + 1, 0);
    const auto total = product + (at.pass - 1) * (100 * t + 1);
    const auto depth = t % 5 - at.pass;
    const auto ull = 0xFFFFFFFFFFFFFF00ULL + static_cast<unsigned>(t);
    const auto ll = 5000000000LL * (t - 10);
    const std::map<int, Computed> byLine{
        {50, {{"status", std::nullopt}, {"last", std::nullopt}, {"j", root + 1}}},
        {54, {{"v", std::nullopt}}},
        {58, {{"w", 10 * t}}},
        {60, {{"w", t}}},
        {64, {{"c", 9}}},
        {67, {{"sum", (t % 4) * (t % 4) / 2.0L}}},
        {82,
         {{"odd", std::nullopt},
          {"c", static_cast<signed char>('A' + t * 3)},
          {"uc", (190 + t) % 256},
          {"sh", static_cast<short>(-1000 * t)},
          {"ll", ll},
          {"ull", ull},
          {"h", t / 4.0L},
          {"bf", t / 2.0L},
          {"kind", t == 37 ? 200 : 1},
          {"flag", 1},
          {"par.a", 10 + t},
          {"pc", -5}}},
        {85, {{"ll", 3 * ll}, {"ull", ull}}},
        {90, {{"n", at.pass + 1}, {"depth", depth}, {"r", factorialPlusDepths(at.pass, depth + 1)}}},
        {98, {{"k", at.pass}, {"base", 100 * t}, {"total", total}, {"total + 0", total}}},
        {103, {{"total", product + 200 * t + 3}, {"base", 7}}},
        {117, {{"z", 11 * t}, {"scale", 11}}}};
    return byLine.at(at.line);
}

/// A character is shown as its number and then itself. Every 64-bit integer fits a long double exactly.
std::optional<long double> numberShownAs(const Value& value) {
    const std::map<std::string, long double> named{{"true", 1}, {"Kind::A", 1}, {"Kind::B", 200}};
    if (!value.wasRead())
        return std::nullopt;
    return named.contains(value.text) ? named.at(value.text) : std::stold(value.text);
}

} // namespace

const std::vector<Checkpoint>& checkpointsOfValues() {
    static const std::vector<Checkpoint> all{{15}, {18, 3}, {18, 5}, {24, 2}, {33}, {34}, {50},    {54},  {58}, {60},
                                             {64}, {67},    {82},    {85},    {90}, {98}, {98, 2}, {103}, {117}};
    return all;
}

int passesOfLine(int line) {
    constexpr int threads = 64;
    // Thread t makes t % 5 calls that come to line 90.
    const std::map<int, int> repeated{{18, 5 * threads}, {24, 3 * threads}, {90, 126}, {98, 2 * threads}};
    return repeated.contains(line) ? repeated.at(line) : threads;
}

void expectKnownValues(Driver& driver, int line, const std::function<int(unsigned thread)>& passOf) {
    std::vector<std::string> expressions;
    for (const auto& [expression, value] : computedBy({line}, 0))
        expressions.push_back(expression);
    for (const auto& row : driver.lanes({expressions, LaneScope::Warp})) {
        if (row.state != LaneState::Active || row.line != line)
            continue;
        const auto thread = driver.gpu().block.x * 32 + row.position;
        for (std::size_t column = 0; const auto& [expression, value] : computedBy({line, passOf(thread)}, thread)) {
            const auto& shown = row.values[column++];
            // A lambda's reference to a local may be unreadable by itself, though it can be computed with.
            if (line == 98 && expression == "total" && !shown.wasRead())
                continue;
            EXPECT_EQ(numberShownAs(shown), value)
                << expression << " is " << shown.text << " at line " << line << " in thread " << thread;
        }
    }
}

} // namespace warpglass::test
