#pragma once

#include "models/RegisterModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

class RegistersPanel final : public StopView {
    Q_OBJECT

public:
    explicit RegistersPanel(Inspector& inspector);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;

    RegisterModel m_model;
    QComboBox* m_scope = choiceBox("registerScope", tr("Whose"), {tr("Thread"), tr("Warp")});
    QComboBox* m_kinds =
        choiceBox("registerKinds", tr("Which"), {tr("All"), tr("General"), tr("Predicates"), tr("Uniform")});
    QComboBox* m_format = choiceBox("registerFormat", tr("Format"), {tr("Hex"), tr("Integer"), tr("Float")});
    QTableView* m_table = numberTable("registers", &m_model);
};

} // namespace warpglass::ui
