#pragma once

#include "model/Hardware.h"

#include <QString>

namespace warpglass::ui {

/// Points into a map, which must outlive it.
struct WarpRef {
    const Kernel* kernel = nullptr;
    const ResidentBlock* block = nullptr;
    const ResidentWarp* warp = nullptr;

    /// Its first active thread.
    GpuThread thread() const;
    bool holds(const GpuThread& other) const;
};

struct WarpGroup {
    QString title;
    std::vector<WarpRef> warps;
};

enum class WarpGrouping { ByBlock, BySm };

/// The filter's terms must all hold. Each is a state; `block`, `sm`, `warp` or `line` and then a number or a range; or
/// a part of the name of a kernel or a file.
Result<std::vector<WarpGroup>> groupWarps(const WarpMap& map, WarpGrouping grouping, const QString& filter);

/// "at a breakpoint".
QString stateText(WarpState state);
QString toolTipOf(const WarpRef& warp, const WarpMap& map);

} // namespace warpglass::ui
