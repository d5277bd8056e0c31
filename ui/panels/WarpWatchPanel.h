#pragma once

#include "models/LaneExport.h"
#include "models/LaneFilter.h"
#include "models/LaneModel.h"
#include "panels/Inspector.h"

class QComboBox;
class QTableView;

namespace warpglass::client {
class Profile;
}

namespace warpglass::ui {

/// Expressions across the lanes of the focused warp or block. With none chosen, it shows the plain locals.
class WarpWatchPanel final : public StopView {
    Q_OBJECT
public:
    WarpWatchPanel(Inspector& inspector, client::Profile& profile);

    /// Whether every row has been read for the current stop and focus.
    bool isComplete() const { return m_complete && m_confirmed; }

signals:
    void refused(const QString& message);

private:
    /// Everything that the rows depend on. Moving the focus within them changes none of it.
    struct Reading {
        unsigned revision = 0;
        KernelId kernel{};
        BlockIdx block;
        std::optional<unsigned> warp;
        std::string function;
        int level = 0;
        std::vector<std::string> expressions;

        bool operator==(const Reading&) const = default;
    };

    void readAlone() override;
    void markStale() override;
    void clear() override;

    QLayout* buildControls();
    void setUpTable();
    void followProfile();
    void read(const std::vector<std::string>& expressions);
    void sizeColumns();
    void widenColumns();
    void revealFocus();
    void enableActions();
    void focusRow(const QModelIndex& index);
    void showColumnMenu(const QPoint& position);
    void removeColumn(int column);
    QString exported(QList<int> rows, ExportFormat format) const;
    void copy();
    void exportCsv();

    client::Profile& m_profile;
    LaneModel m_lanes;
    LaneFilter m_filter;
    QTableView* m_table;
    QComboBox* m_scopeBox;
    QAction* m_copy = nullptr;
    QAction* m_export = nullptr;
    std::vector<std::string> m_chosen;
    LaneScope m_scope = LaneScope::Warp;
    Reading m_reading;
    std::optional<GpuThread> m_revealed;
    bool m_complete = false;
    bool m_confirmed = false;
};

} // namespace warpglass::ui
