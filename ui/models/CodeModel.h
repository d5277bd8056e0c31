#pragma once

#include "model/MachineCode.h"
#include "models/TableModel.h"

#include <QIcon>
#include <functional>
#include <map>

namespace warpglass::ui {

/// A function's instructions, grouped under rows that show their source lines.
class CodeModel final : public TableModel {
    Q_OBJECT

public:
    enum Column { Stop, Position, Offset, Text, Ptx, ColumnCount };

    /// The icons shown beside instructions. An instruction is identified by its offset in the function.
    struct Marks {
        std::map<std::uint64_t, std::pair<QIcon, QString>> breakpoints;
        std::optional<std::uint64_t> current;
        QIcon currentIcon;
        std::optional<std::uint64_t> error;
        QIcon errorIcon;
    };

    using LineSource = std::function<QString(const std::string& file, int line)>;

    void setCode(Disassembly code, const LineSource& textOf);
    void setMarks(Marks marks);
    const Disassembly& code() const { return m_code; }
    const Marks& marks() const { return m_marks; }

    bool isSourceRow(int row) const { return !m_rows.at(static_cast<std::size_t>(row)).source.isEmpty(); }
    /// For a row that shows a source line, this returns the first instruction below it.
    const ListedInstruction& instructionAt(int row) const;
    /// Returns -1 if no listed instruction has that offset.
    int rowOf(std::uint64_t offset) const;

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        std::size_t instruction = 0;
        QString source;
    };

    std::size_t countRows() const override { return m_rows.size(); }
    std::size_t countColumns() const override { return ColumnCount; }
    QString textOf(const ListedInstruction& instruction, int column) const;

    Disassembly m_code;
    std::vector<Row> m_rows;
    Marks m_marks;
};

} // namespace warpglass::ui
