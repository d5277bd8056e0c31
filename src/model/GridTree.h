#pragma once

#include "model/Values.h"

namespace warpglass {

struct GridPlace {
    const Grid* grid = nullptr;
    int depth = 0;
    bool hasChildren = false;
};

/// Orders the grids so that each is followed by its descendants. A grid whose parent is not listed is a root.
std::vector<GridPlace> treeOrder(const std::vector<Grid>& grids);

/// Returns the grid's arguments, as in "out = 0x7ffd…, parent = 1", or the reason why they were not read.
std::string argumentsText(const Grid& grid);

} // namespace warpglass
