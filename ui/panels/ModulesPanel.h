#pragma once

#include "panels/Inspector.h"

class QStandardItemModel;
class QTreeView;

namespace warpglass::ui {

/// The devices, their contexts, and the modules in those.
class ModulesPanel final : public StopView {
    Q_OBJECT

public:
    explicit ModulesPanel(Inspector& inspector);

private:
    void readAlone() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;

    QStandardItemModel* m_rows;
    QTreeView* m_view;
};

} // namespace warpglass::ui
