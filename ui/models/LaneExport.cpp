#include "models/LaneExport.h"

#include "client/Strings.h"
#include "client/export/Csv.h"
#include "models/LaneModel.h"

namespace warpglass::ui {
namespace {

QString field(const QString& text, QChar separator) {
    return client::csvField(text, separator, !text.contains(' ') && numericValue(text.toStdString()));
}

} // namespace

QString exportLanes(const QAbstractItemModel& lanes, const QList<int>& rows, const BlockIdx& block,
                    ExportFormat format) {
    const QChar separator = format == ExportFormat::Csv ? ',' : '\t';
    const auto line = [&](const QString& first, const auto& textOf) {
        QStringList fields{field(first, separator)};
        for (int column = 0; column < lanes.columnCount(); ++column)
            fields << field(textOf(column).toString(), separator);
        return fields.join(separator) + (format == ExportFormat::Csv ? "\r\n" : "\n");
    };
    auto text = line("Block", [&](int column) { return lanes.headerData(column, Qt::Horizontal); });
    for (const int row : rows) {
        text += line('(' + qt(toString(block)) + ')',
                     [&](int column) { return lanes.index(row, column).data(LaneModel::PlainRole); });
    }
    return text;
}

} // namespace warpglass::ui
