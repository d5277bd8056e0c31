#pragma once

#include "client/settings/Profile.h"
#include "models/VariableModel.h"
#include "panels/Inspector.h"

class QTreeView;

namespace warpglass::ui {

/// The base of Locals, Watch and the hover popup: a tree of variables that can be expanded and edited.
class VariableTree : public StopView {
    Q_OBJECT
public:
    VariableTree(Inspector& inspector, client::Profile& profile, const char* name, QWidget* parent = nullptr);

protected:
    QTreeView* view() const { return m_view; }
    VariableModel& model() { return m_model; }
    client::Profile& profile() const { return m_profile; }

    void addPages(SnapshotRequest& request) const;
    void display(const std::vector<Variable>& roots, const std::vector<Page>& pages);
    void markStale() override;

private:
    void addActions();
    void fitTypeColumn();
    void restoreExpansion(const QModelIndex& parent);
    QString currentExpression() const;
    QString memoryExpression() const;

    client::Profile& m_profile;
    VariableModel m_model;
    QTreeView* m_view;
};

} // namespace warpglass::ui
