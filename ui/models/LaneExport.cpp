#include "models/LaneExport.h"

#include "client/Strings.h"
#include "models/LaneModel.h"

namespace warpglass::ui {
namespace {

QString field(QString text, QChar separator) {
    const bool formula = !text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front());
    if (formula && (text.contains(' ') || !numericValue(text.toStdString())))
        text.prepend('\'');
    // A semicolon separates fields in many countries' spreadsheets.
    const auto needsQuotes = [&](QChar each) { return each == separator || QStringView(u"\";\n\r").contains(each); };
    return std::any_of(text.begin(), text.end(), needsQuotes) ? '"' + text.replace('"', "\"\"") + '"' : text;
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
