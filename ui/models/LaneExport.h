#pragma once

#include "model/Coordinates.h"

#include <QList>
#include <QString>

class QAbstractItemModel;

namespace warpglass::ui {

enum class ExportFormat { Csv, TabSeparated };

/// Writes the given rows of a `LaneModel`, or of a proxy for one, below a header row. Text that a spreadsheet would
/// run as a formula gets an apostrophe in front.
QString exportLanes(const QAbstractItemModel& lanes, const QList<int>& rows, const BlockIdx& block,
                    ExportFormat format);

} // namespace warpglass::ui
