#pragma once

/// What the self-test's kernels, the program that launches them and the doctor agree on.
namespace warpglass::selftest {

constexpr int threads = 32;
constexpr int seed = 4711;
/// The parent hands its child this much more than it was given.
constexpr int childOffset = 100;

} // namespace warpglass::selftest
