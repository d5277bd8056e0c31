#include "client/CaptureExport.h"

#include "client/CaptureColumn.h"
#include "client/Csv.h"
#include "client/Strings.h"
#include "core/Text.h"

#include <QSaveFile>

namespace warpglass::client {
namespace {

using Piece = std::function<std::string(std::uint64_t first, std::uint64_t end)>;

Status writeInPieces(const QString& path, const std::string& header, std::uint64_t threads, const Piece& piece,
                     const ExportWatcher& watcher) {
    constexpr std::uint64_t threadsAtOnce = std::uint64_t{1} << 16U;
    QSaveFile file(path);
    const auto put = [&](const std::string& bytes) { return file.write(bytes.data(), std::ssize(bytes)) >= 0; };
    bool written = file.open(QIODevice::WriteOnly) && put(header);
    for (std::uint64_t first = 0; written && first < threads; first += threadsAtOnce) {
        if (watcher && !watcher(static_cast<int>(100 * first / threads)))
            return cancelled();
        written = put(piece(first, std::min(first + threadsAtOnce, threads)));
    }
    if (!written || !file.commit())
        return badInput(concat(path.toStdString(), " cannot be written: ", file.errorString().toStdString(), "."));
    return Done{};
}

/// Format 1.0, whose data begins at a multiple of 64 bytes.
std::string npyHeader(const NumberType& type, const CaptureShape& shape) {
    constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t size = 128;
    constexpr std::array letters{"b", "i", "u", "f"};
    auto header = concat(magic, std::string{static_cast<char>(size - magic.size() - 2), '\0'}, "{'descr': '",
                         type.size == 1 ? "|" : "<", letters.at(static_cast<std::size_t>(type.kind)), type.size,
                         "', 'fortran_order': False, 'shape': (", shape.blocks, ", ", volume(shape.blockDim), "), }");
    header.resize(size - 1, ' ');
    return header + '\n';
}

} // namespace

Status exportNpy(const Captured& captured, std::size_t column, const QString& path, const ExportWatcher& watcher) {
    const auto type = captured.shape.types.at(column);
    const auto fill = CaptureColumn(captured, column).fillBytes();
    const auto piece = [&](std::uint64_t first, std::uint64_t end) {
        auto bytes = captured.columns[column].substr(first * type.size, (end - first) * type.size);
        const auto reached = std::string_view(captured.reached).substr(first, end - first);
        for (auto at = reached.find('\0'); at != std::string_view::npos; at = reached.find('\0', at + 1))
            fill.copy(&bytes[at * type.size], type.size);
        return bytes;
    };
    return writeInPieces(path, npyHeader(type, captured.shape), captured.shape.threads(), piece, watcher);
}

Status exportCsv(const Captured& captured, const QString& path, const ExportWatcher& watcher) {
    std::string header = "blockIdx.x,blockIdx.y,blockIdx.z,threadIdx.x,threadIdx.y,threadIdx.z";
    std::vector<CaptureColumn> columns;
    for (const auto& expression : captured.request.expressions) {
        header += ',' + csvField(qt(expression), ',').toStdString();
        columns.emplace_back(captured, columns.size());
    }
    const auto piece = [&](std::uint64_t first, std::uint64_t end) {
        std::string rows;
        for (auto thread = first; thread < end; ++thread) {
            rows += concat(toString(captured.shape.blockOf(thread)), ",", toString(captured.shape.threadOf(thread)));
            for (const auto& column : columns)
                rows += column.isReached(thread) ? ',' + column.text(thread) : ",";
            rows += "\r\n";
        }
        return rows;
    };
    return writeInPieces(path, header + "\r\n", captured.shape.threads(), piece, watcher);
}

} // namespace warpglass::client
