#pragma once

#include "model/Values.h"

namespace warpglass {

struct GridPlace {
    const Grid* grid = nullptr;
    int depth = 0;
    bool hasChildren = false;
};

/// Each grid, followed by its descendants. One whose parent is not listed is a root.
std::vector<GridPlace> treeOrder(const std::vector<Grid>& grids);

/// "out = 0x7ffd…, parent = 1", or why they are not known.
std::string argumentsText(const Grid& grid);

} // namespace warpglass
