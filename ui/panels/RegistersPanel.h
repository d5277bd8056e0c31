#pragma once

#include "models/RegisterModel.h"
#include "panels/Inspector.h"

class QComboBox;
class QTableView;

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
    QComboBox* m_scope;
    QComboBox* m_kinds;
    QComboBox* m_format;
    QTableView* m_table;
};

} // namespace warpglass::ui
