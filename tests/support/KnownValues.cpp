#include "support/KnownValues.h"

#include "core/Text.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

/// By expression. Nothing stands for a value that no register holds on every path.
using Computed = std::map<std::string, std::optional<long long>>;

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
    const auto ll = 5000000000LL * (t - 10);
    const std::map<int, Computed> byLine{
        {50, {{"status", std::nullopt}, {"last", std::nullopt}, {"j", root + 1}}},
        {54, {{"v", std::nullopt}}},
        {58, {{"w", 10 * t}}},
        {60, {{"w", t}}},
        {64, {{"c", 9}}},
        {67, {{"(int)(2 * sum)", (t % 4) * (t % 4)}}},
        {82,
         {{"(int)c", static_cast<signed char>('A' + t * 3)},
          {"(int)uc", (190 + t) % 256},
          {"sh", static_cast<short>(-1000 * t)},
          {"ll", ll},
          {"(long long)ull", t - 256},
          {"(int)(4 * h)", t},
          {"(int)(2 * bf)", t},
          {"(int)kind & 255", t == 37 ? 200 : 1},
          {"(int)flag", 1},
          {"par.a", 10 + t},
          {"(int)pc", -5}}},
        {85, {{"ll", 3 * ll}, {"(long long)ull", t - 256}}},
        {90, {{"n + depth", t % 5 + 1}, {"n == 2 ? r : 1", 1}}},
        {98, {{"k", at.pass}, {"base", 100 * t}, {"total + 0", product + (at.pass - 1) * (100 * t + 1)}}},
        {103, {{"total", product + 200 * t + 3}, {"base", 7}}},
        {117, {{"z", 11 * t}, {"scale", 11}}}};
    return byLine.at(at.line);
}

} // namespace

const std::vector<Checkpoint>& checkpointsOfValues() {
    static const std::vector<Checkpoint> all{{15}, {18, 3}, {18, 5}, {24, 2}, {33}, {34}, {50},    {54},  {58}, {60},
                                             {64}, {67},    {82},    {85},    {90}, {98}, {98, 2}, {103}, {117}};
    return all;
}

void expectKnownValues(Driver& driver, const Checkpoint& checkpoint) {
    std::vector<std::string> expressions;
    for (const auto& [expression, value] : computedBy(checkpoint, 0))
        expressions.push_back(expression);
    int lanes = 0;
    for (const auto& row : driver.lanes({expressions, LaneScope::Warp})) {
        if (row.state != LaneState::Active || row.line != checkpoint.line)
            continue;
        ++lanes;
        const auto thread = driver.gpu().block.x * 32 + row.position;
        for (std::size_t column = 0; const auto& [expression, value] : computedBy(checkpoint, thread))
            EXPECT_EQ(row.values[column++].text, value ? concat(*value) : "optimized out")
                << expression << " at line " << checkpoint.line << " in thread " << thread;
    }
    EXPECT_GT(lanes, 0) << "at line " << checkpoint.line;
}

} // namespace warpglass::test
