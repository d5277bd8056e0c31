#pragma once

#include "model/MachineCode.h"
#include "models/ChangeTracker.h"
#include "models/TableModel.h"

namespace warpglass::ui {

/// A table with a row for each register. It has a column for each format for one thread, or for each lane for a warp.
class RegisterModel final : public TableModel {
    Q_OBJECT

public:
    enum class Format { Hex, Integer, Float };

    void setRegisters(std::vector<Register> registers, unsigned revision, const Focus& focus);
    void setFormat(Format format);
    void markStale();
    bool isOfWarp() const { return !m_registers.empty() && m_registers.front().values.size() > 1; }

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::size_t countRows() const override { return m_registers.size(); }
    std::size_t countColumns() const override { return m_registers.empty() ? 0 : isOfWarp() ? lanesPerWarp : 3; }

    std::vector<Register> m_registers;
    std::vector<std::vector<bool>> m_changed;
    ChangeTracker m_changes;
    Format m_format = Format::Hex;
    unsigned m_focusedLane = 0;
    bool m_onGpu = false;
    bool m_isStale = false;
};

} // namespace warpglass::ui
