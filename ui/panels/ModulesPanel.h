#pragma once

#include "panels/Inspector.h"
#include "widgets/Controls.h"

#include <QStandardItemModel>

namespace warpglass::ui {

/// Shows a tree of the devices, their contexts, and the modules loaded in each context.
class ModulesPanel final : public StopView {
    Q_OBJECT

public:
    explicit ModulesPanel(Inspector& inspector);

private:
    void readSeparately() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;

    QStandardItemModel* m_rows = new QStandardItemModel(this);
    QTreeView* m_view = flatList("modules", m_rows);
};

} // namespace warpglass::ui
