#include "models/CodeModel.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "client/Strings.h"
#include "models/Colors.h"
#include "models/PlainText.h"

namespace warpglass::ui {

void CodeModel::setCode(Disassembly code, const LineSource& textOf) {
    beginResetModel();
    m_code = std::move(code);
    m_rows.clear();
    m_marks = {};
    std::pair<unsigned, int> last;
    for (std::size_t index = 0; index < m_code.instructions.size(); ++index) {
        const auto& each = m_code.instructions[index];
        const std::pair place(each.file, each.line);
        if (std::exchange(last, place) != place && each.line > 0 && each.file < m_code.files.size()) {
            const auto& file = m_code.files[each.file];
            m_rows.push_back(
                {index, qt(concat(baseName(file), ":", each.line, "   ")) + textOf(file, each.line).trimmed()});
        }
        m_rows.push_back({index});
    }
    endResetModel();
}

void CodeModel::setMarks(Marks marks) {
    m_marks = std::move(marks);
    notifyAllChanged();
}

const ListedInstruction& CodeModel::instructionAt(int row) const {
    return m_code.instructions[m_rows.at(static_cast<std::size_t>(row)).instruction];
}

int CodeModel::rowOf(std::uint64_t offset) const {
    const auto found = std::ranges::find_if(m_rows, [&](const Row& each) {
        return each.source.isEmpty() && m_code.instructions[each.instruction].offset == offset;
    });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

QString CodeModel::textOf(const ListedInstruction& instruction, int column) const {
    switch (column) {
    case Offset:
        return qt(concat("+", toHex(instruction.offset),
                         instruction.offset == m_marks.error ? " error"
                         : instruction.isProbe               ? " probe"
                                                             : ""));
    case Text:
        return qt(instruction.text);
    case Ptx:
        return qt(instruction.ptx);
    default:
        return {};
    }
}

QVariant CodeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (isSourceRow(index.row())) {
        if (role == Qt::BackgroundRole)
            return colors().infoBackground;
        return role == Qt::DisplayRole && index.column() == 0 ? m_rows[static_cast<std::size_t>(index.row())].source
                                                              : QVariant();
    }
    const auto& each = instructionAt(index.row());
    const bool isError = each.offset == m_marks.error;
    const bool isCurrent = each.offset == m_marks.current;
    const auto stop = m_marks.breakpoints.find(each.offset);
    const bool showsStop = index.column() == Stop && stop != m_marks.breakpoints.end();
    switch (role) {
    case Qt::DisplayRole:
        return textOf(each, index.column());
    case Qt::DecorationRole:
        if (index.column() == Position && (isCurrent || isError))
            return isCurrent ? m_marks.currentIcon : m_marks.errorIcon;
        return showsStop ? stop->second.first : QVariant();
    case Qt::BackgroundRole:
        return isError ? colors().dangerBackground : isCurrent ? colors().currentLine : QVariant();
    case Qt::ForegroundRole:
        return each.isProbe || index.column() == Offset ? colors().muted
               : index.column() == Ptx                  ? colors().cudaWord
                                                        : QVariant();
    case Qt::ToolTipRole:
        return plainToolTip(
            showsStop
                ? stop->second.second
                : qt(toHex(m_code.start + each.offset)) + '\n' + textOf(each, std::max<int>(index.column(), Text)) +
                      (isError        ? tr("\nThe GPU says that this instruction faulted.")
                       : each.isProbe ? tr("\nWarpglass has added this, for a condition, a watchpoint or a capture.")
                                      : QString()));
    default:
        return {};
    }
}

QVariant CodeModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{{}, {}, tr("Offset"), m_code.onGpu ? "SASS" : tr("Instruction"), m_code.onGpu ? "PTX" : ""}
        .value(section);
}

} // namespace warpglass::ui
