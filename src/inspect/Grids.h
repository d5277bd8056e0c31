#pragma once

#include "engine/StopReader.h"

namespace warpglass::inspect {

/// The arguments of grids that were read earlier, while they still had threads.
using NotedArguments = std::map<KernelId, std::vector<Variable>>;

/// Limits the number of grids whose arguments are read, because each takes several commands.
constexpr std::size_t mostGridsRead = 256;

/// Calls `engine::Lanes::kernelArguments` for the warp's first active lane.
Result<std::optional<std::vector<Variable>>> argumentsIn(engine::StopReader& reader, const Warp& warp);

/// Lists the grids on the GPU with their arguments.
Result<std::vector<Grid>> listGrids(engine::StopReader& reader, const NotedArguments& atLaunch);

} // namespace warpglass::inspect
