#pragma once

#include "model/MachineCode.h"
#include "models/ChangeTracker.h"

#include <QAbstractTableModel>

namespace warpglass::ui {

/// A row for each register. One thread's are shown in every format, and a warp's have a column for each lane.
class RegisterModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Format { Hex, Integer, Float };

    using QAbstractTableModel::QAbstractTableModel;

    void setRegisters(std::vector<Register> registers, unsigned revision, const Focus& focus);
    void setFormat(Format format);
    void markStale();
    bool isOfWarp() const { return !m_registers.empty() && m_registers.front().values.size() > 1; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void announce();

    std::vector<Register> m_registers;
    std::vector<std::vector<bool>> m_changed;
    ChangeTracker m_changes;
    Format m_format = Format::Hex;
    unsigned m_focusedLane = 0;
    bool m_onGpu = false;
    bool m_isStale = false;
};

} // namespace warpglass::ui
