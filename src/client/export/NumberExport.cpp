#include "client/export/NumberExport.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "client/export/Csv.h"
#include "client/files/Saving.h"

#include <QSaveFile>

namespace warpglass::client {
namespace {

using Piece = std::function<std::string(std::uint64_t first, std::uint64_t end)>;

Status writeInPieces(const QString& path, const std::string& header, std::uint64_t count, const Piece& piece,
                     const ExportWatcher& watcher) {
    constexpr std::uint64_t atOnce = std::uint64_t{1} << 16U;
    QSaveFile file(path);
    const auto put = [&](const std::string& bytes) { return file.write(bytes.data(), std::ssize(bytes)) >= 0; };
    bool written = file.open(QIODevice::WriteOnly) && put(header);
    for (std::uint64_t first = 0; written && first < count; first += atOnce) {
        if (watcher && !watcher(static_cast<int>(100 * first / count)))
            return cancelled();
        written = put(piece(first, std::min(first + atOnce, count)));
    }
    if (!written || !commitWhole(file))
        return cannotWrite(file);
    return Done{};
}

/// Returns a header in version 1.0 of the format, padded so that the data begins at a multiple of 64 bytes.
std::string npyHeader(const NumberType& type, const std::vector<std::uint64_t>& shape) {
    constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
    constexpr std::size_t size = 128;
    constexpr std::array letters{"b", "i", "u", "f"};
    std::vector<std::string> extents;
    for (const auto extent : shape)
        extents.push_back(concat(extent));
    auto header =
        concat(magic, std::string{static_cast<char>(size - magic.size() - 2), '\0'}, "{'descr': '",
               type.size == 1 ? "|" : "<", letters.at(static_cast<std::size_t>(type.kind)), type.size,
               "', 'fortran_order': False, 'shape': (", join(extents, ", "), extents.size() == 1 ? "," : "", "), }");
    header.resize(size - 1, ' ');
    return header + '\n';
}

/// NumPy has no bfloat16 and no FP8, so those are written as `float`, which holds them exactly.
NumberType typeInNpy(const NumberType& type) {
    return type.kind > NumberType::Kind::Float ? NumberType{NumberType::Kind::Float, sizeof(float)} : type;
}

std::string inNpy(const NumberType& type, std::string bytes) {
    if (typeInNpy(type) == type)
        return bytes;
    std::string wide;
    for (std::size_t at = 0; at < bytes.size(); at += type.size) {
        const auto number = loadNumber<float>(type, &bytes[at]);
        wide.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
    return wide;
}

} // namespace

Status exportNpy(const Captured& captured, std::size_t column, const QString& path, const ExportWatcher& watcher) {
    const auto type = captured.shape.types.at(column);
    const auto fill = NumberColumn(captured, column).fillBytes();
    const auto piece = [&](std::uint64_t first, std::uint64_t end) {
        auto bytes = captured.columns[column].substr(first * type.size, (end - first) * type.size);
        const auto reached = std::string_view(captured.reached).substr(first, end - first);
        for (auto at = reached.find('\0'); at != std::string_view::npos; at = reached.find('\0', at + 1))
            fill.copy(&bytes[at * type.size], type.size);
        return inNpy(type, std::move(bytes));
    };
    return writeInPieces(path, npyHeader(typeInNpy(type), {captured.shape.blocks, volume(captured.shape.blockDim)}),
                         captured.shape.threads(), piece, watcher);
}

Status exportCsv(const Captured& captured, const QString& path, const ExportWatcher& watcher) {
    std::string header = "blockIdx.x,blockIdx.y,blockIdx.z,threadIdx.x,threadIdx.y,threadIdx.z";
    std::vector<NumberColumn> columns;
    for (const auto& expression : captured.request.expressions) {
        header += ',' + csvField(qt(expression), ',').toStdString();
        columns.emplace_back(captured, columns.size());
    }
    const auto piece = [&](std::uint64_t first, std::uint64_t end) {
        std::string rows;
        for (auto thread = first; thread < end; ++thread) {
            rows += concat(toString(captured.shape.blockOf(thread)), ",", toString(captured.shape.threadOf(thread)));
            for (const auto& column : columns)
                rows += column.isPresent(thread) ? ',' + column.text(thread) : ",";
            rows += "\r\n";
        }
        return rows;
    };
    return writeInPieces(path, header + "\r\n", captured.shape.threads(), piece, watcher);
}

Status exportNpy(const ArrayData& array, const QString& path, const ExportWatcher& watcher) {
    const auto& [number, components] = array.shape.type;
    const auto fill = array.component(0).fillBytes();
    const auto piece = [&, size = std::size_t{number.size}, each = components](std::uint64_t first, std::uint64_t end) {
        std::string bytes;
        for (auto at = first * each; at < end * each; ++at)
            bytes.append(array.isPresent(at / each) ? &array.bytes[at * size] : fill.data(), size);
        return inNpy(array.shape.type.number, std::move(bytes));
    };
    std::vector shape{array.shape.columns};
    if (array.shape.rows > 1)
        shape.insert(shape.begin(), array.shape.rows);
    if (components > 1)
        shape.push_back(components);
    return writeInPieces(path, npyHeader(typeInNpy(number), shape), array.shape.count(), piece, watcher);
}

Status exportCsv(const ArrayData& array, const QString& path, const ExportWatcher& watcher) {
    std::vector<NumberColumn> components;
    for (unsigned index = 0; index < array.shape.type.components; ++index)
        components.push_back(array.component(index));
    const auto perLine = array.shape.rows > 1 ? array.shape.columns : 1;
    const auto piece = [&](std::uint64_t first, std::uint64_t end) {
        std::string text;
        for (auto index = first; index < end; ++index) {
            for (const auto& each : components) {
                text += each.isPresent(index) ? each.text(index) : "";
                text += &each == &components.back() && (index + 1) % perLine == 0 ? "\r\n" : ",";
            }
        }
        return text;
    };
    return writeInPieces(path, "", array.shape.count(), piece, watcher);
}

} // namespace warpglass::client
