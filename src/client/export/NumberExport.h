#pragma once

#include "client/export/ArrayData.h"
#include "model/Capture.h"

#include <QString>
#include <functional>

/// Each replaces its file in one step, or not at all. They may be called on any thread.
namespace warpglass::client {

/// Is told the percentage that is done, and gives false to cancel.
using ExportWatcher = std::function<bool(int percent)>;

/// One expression as a NumPy array of blocks by threads, in its own type.
Status exportNpy(const Captured& captured, std::size_t column, const QString& path, const ExportWatcher& watcher = {});

/// A row for each thread, with its coordinates and every expression. Those are empty where it was not reached.
Status exportCsv(const Captured& captured, const QString& path, const ExportWatcher& watcher = {});

/// In its shape, with a last axis for a vector's components. NumPy has no bfloat16, so that is widened to float32.
Status exportNpy(const ArrayData& array, const QString& path, const ExportWatcher& watcher = {});

/// A line for each row, or with one row for each element. What could not be read is empty.
Status exportCsv(const ArrayData& array, const QString& path, const ExportWatcher& watcher = {});

} // namespace warpglass::client
