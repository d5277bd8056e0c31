#pragma once

#include "models/ChangeTracker.h"
#include "models/ColumnScale.h"
#include "models/TableModel.h"

namespace warpglass::ui {

/// The threads of a warp or a block as rows, and expressions as columns.
class LaneModel : public TableModel {
    Q_OBJECT
public:
    enum Column { ThreadColumn, LaneColumn, StateColumn, LineColumn, FirstExpression };
    enum Role {
        NumberRole = Qt::UserRole, ///< A double, for cells that hold one.
        FractionRole,              ///< The length of the cell's bar, from 0 to 1.
        AnomalyRole,
        PlainRole, ///< The text without marks, for copying and filtering.
    };

    /// Lays out the rows and columns for a read that is about to start. Cells that stay are greyed until they are read.
    void prepare(const Focus& focus, unsigned revision, LaneScope scope, const std::vector<std::string>& expressions);
    void addRows(const std::vector<LaneRow>& rows);
    void setFocusedThread(const ThreadIdx& thread);
    /// Greys the rows, or shows those that were read as current again.
    void setStale(bool isStale);
    void clear(const std::vector<std::string>& expressions);

    const std::vector<std::string>& expressions() const { return m_expressions; }
    const BlockIdx& block() const { return m_block; }
    /// Returns nothing for a thread that has exited or has not been read.
    std::optional<ThreadIdx> livingThreadAt(int row) const;
    int focusedRow() const;

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell {
        std::optional<double> number;
        bool changed = false;
    };

    struct Row {
        LaneRow lane;
        std::vector<Cell> cells;
        bool read = false;
        bool fresh = false;
    };

    std::size_t countRows() const override { return m_rows.size(); }
    std::size_t countColumns() const override { return FirstExpression + m_expressions.size(); }
    QString plainText(const Row& row, int column) const;
    QVariant placeData(const Row& row, int column, int role) const;
    QVariant valueData(const Row& row, std::size_t expression, int role) const;

    std::vector<Row> m_rows;
    std::vector<std::string> m_expressions;
    std::vector<ColumnScale> m_scales;
    ChangeTracker m_changes;
    KernelId m_kernel{};
    BlockIdx m_block;
    ThreadIdx m_focused;
    unsigned m_firstPosition = 0;
};

} // namespace warpglass::ui
