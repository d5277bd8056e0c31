#pragma once

#include "support/Driver.h"

namespace warpglass::test {

/// A line of `tests/programs/values.cu` that has a "//@" comment, at one of the times that the second block runs it.
struct Checkpoint {
    int line = 0;
    int pass = 1;
};

const std::vector<Checkpoint>& checkpointsOfValues();

/// Compares the comment's expressions with what the program computes, in every lane of the focused warp that is at the
/// line. Only those that the compiler has not kept may be unavailable.
/// `passOf` is called once for each such lane, with its thread's number in the grid.
void expectKnownValues(Driver& driver, int line, const std::function<int(unsigned thread)>& passOf);

/// How often the threads of the grid run the line, all together.
int passesOfLine(int line);

} // namespace warpglass::test
