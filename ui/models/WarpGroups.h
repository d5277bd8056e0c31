#pragma once

#include "model/Hardware.h"

#include <QString>

namespace warpglass::ui {

/// One warp of a `WarpMap`, with its block and kernel. The map must outlive the reference.
struct WarpRef {
    const Kernel* kernel = nullptr;
    const ResidentBlock* block = nullptr;
    const ResidentWarp* warp = nullptr;

    /// Returns the warp's first active thread.
    GpuThread thread() const;
    bool holds(const GpuThread& other) const;
};

struct WarpGroup {
    QString title;
    std::vector<WarpRef> warps;
};

enum class WarpGrouping { ByBlock, BySm };

/// Groups the warps that match every term of the filter. A term is a state; `block`, `sm`, `warp` or `line` followed
/// by a number or a range; or a part of the name of a kernel or a file.
Result<std::vector<WarpGroup>> groupWarps(const WarpMap& map, WarpGrouping grouping, const QString& filter);

/// Returns the state in words, such as "at a breakpoint".
QString stateText(WarpState state);
QString toolTipOf(const WarpRef& warp, const WarpMap& map);

} // namespace warpglass::ui
