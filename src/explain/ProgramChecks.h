#pragma once

#include "binary/Program.h"
#include "model/Checkup.h"
#include "model/Launch.h"

/// The doctor's checks of a program's file. They need no GPU, and use those in the report's `machine` where they can.
namespace warpglass::explain {

struct CheckedProgram {
    const binary::Program& program;
    const Launch& launch;
    const std::vector<Breakpoint>& breakpoints;
    std::optional<Release> cudaGdb;
};

void checkProgram(Checkup& checkup, const CheckedProgram& checked);

/// For a program that cuda-gdb cannot debug at all.
std::optional<Finding> foreignProgramFinding(const binary::Program& program, std::string_view path);

/// For a GPU on which none of these architectures runs.
Finding noCodeFinding(const std::set<binary::Architecture>& architectures, const Gpu& gpu);

} // namespace warpglass::explain
