#include "model/Capture.h"

#include "model/Expression.h"

namespace warpglass {

BlockIdx CaptureShape::blockOf(std::uint64_t position) const {
    const auto [x, y, z] = threadAt(firstBlock + position / volume(blockDim), gridDim);
    return {x, y, z};
}

Status validate(const CaptureRequest& request) {
    if (request.file.empty() || request.line < 1)
        return badInput("A capture needs a file and a line number from 1.");
    if (request.expressions.empty())
        return badInput("A capture needs an expression.");
    if (request.launch == 0U)
        return badInput("Launches are counted from 1.");
    if (request.blocks.first > request.blocks.last)
        return badInput("The range of blocks ends before it starts.");
    for (const auto& expression : request.expressions)
        WG_CHECK(checkReadOnly(expression));
    return Done{};
}

} // namespace warpglass
