#pragma once

#include "client/settings/Profile.h"
#include "models/LaneExport.h"
#include "models/LaneFilter.h"
#include "models/LaneModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

/// Shows expressions in each lane of the focused warp or block. If the user has chosen none, it shows a few locals.
class WarpWatchPanel final : public StopView {
    Q_OBJECT
public:
    WarpWatchPanel(Inspector& inspector, client::Profile& profile);

    /// Whether every row has been read for the current stop and focus.
    bool isComplete() const { return m_complete && m_confirmed; }

signals:
    void refused(const QString& message);

private:
    /// Everything that the rows depend on. Moving the focus from one row to another changes none of it.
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

    void readSeparately() override;
    void markStale() override;
    void clear() override;

    QLayout* buildControls();
    void setUpTable();
    void followProfile();
    void read(const std::vector<std::string>& expressions);
    void sizeColumns();
    void widenColumns();
    void revealFocus();
    void updateControls();
    void focusRow(const QModelIndex& index);
    void showColumnMenu(const QPoint& position);
    void removeColumn(int column);
    QString exported(QList<int> rows, ExportFormat format) const;
    void copy();
    void exportCsv();

    client::Profile& m_profile;
    LaneModel m_lanes;
    LaneFilter m_filter;
    QLineEdit* m_input = lineEdit("addColumn", tr("Add a column"));
    QTableView* m_table = new QTableView;
    QComboBox* m_scopeBox = choiceBox("laneScope", tr("Threads to show"), {tr("Warp"), tr("Block")});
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
