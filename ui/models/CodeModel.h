#pragma once

#include "model/MachineCode.h"

#include <QAbstractTableModel>
#include <QIcon>
#include <functional>
#include <map>

namespace warpglass::ui {

/// A function's instructions, each run of them under its source line.
class CodeModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Stop, Position, Offset, Text, Ptx, ColumnCount };

    /// By the instructions' offsets.
    struct Marks {
        std::map<std::uint64_t, std::pair<QIcon, QString>> breakpoints;
        std::optional<std::uint64_t> current;
        QIcon currentIcon;
        std::optional<std::uint64_t> error;
        QIcon errorIcon;
    };

    using LineSource = std::function<QString(const std::string& file, int line)>;

    using QAbstractTableModel::QAbstractTableModel;

    void setCode(Disassembly code, const LineSource& textOf);
    void setMarks(Marks marks);
    const Disassembly& code() const { return m_code; }
    const Marks& marks() const { return m_marks; }

    bool isSourceRow(int row) const { return !m_rows.at(static_cast<std::size_t>(row)).source.isEmpty(); }
    /// For a source line, the first after it.
    const ListedInstruction& instructionAt(int row) const;
    /// -1 when it is not listed.
    int rowOf(std::uint64_t offset) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        std::size_t instruction = 0;
        QString source;
    };

    QString textOf(const ListedInstruction& instruction, int column) const;

    Disassembly m_code;
    std::vector<Row> m_rows;
    Marks m_marks;
};

} // namespace warpglass::ui
