#include "model/GridTree.h"

#include "base/Text.h"

#include <map>
#include <utility>

namespace warpglass {

std::vector<GridPlace> treeOrder(const std::vector<Grid>& grids) {
    std::map<KernelId, std::vector<const Grid*>> children;
    for (const auto& grid : grids)
        children[grid.kernel.id];
    std::vector<GridPlace> pending;
    for (auto grid = grids.rbegin(); grid != grids.rend(); ++grid) {
        if (const auto& parent = grid->kernel.parent; parent && children.contains(*parent))
            children[*parent].push_back(&*grid);
        else
            pending.push_back({&*grid});
    }
    std::vector<GridPlace> order;
    while (!pending.empty()) {
        auto& place = order.emplace_back(pending.back());
        pending.pop_back();
        for (const auto* child : std::exchange(children[place.grid->kernel.id], {})) {
            place.hasChildren = true;
            pending.push_back({child, place.depth + 1});
        }
    }
    return order;
}

std::string argumentsText(const Grid& grid) {
    std::vector<std::string> parts;
    for (const auto& argument : grid.arguments)
        parts.push_back(concat(argument.name, " = ", argument.value.markedText()));
    return grid.unread.empty() ? join(parts, ", ") : "Not read. " + grid.unread;
}

} // namespace warpglass
