#pragma once

#include "panels/VariableTree.h"

namespace warpglass::ui {

class LocalsPanel final : public VariableTree {
    Q_OBJECT
public:
    LocalsPanel(Inspector& inspector, client::Profile& profile);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void clear() override;
};

class WatchPanel final : public VariableTree {
    Q_OBJECT
public:
    WatchPanel(Inspector& inspector, client::Profile& profile);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void clear() override;
    void followProfile();
    /// An empty expression removes the watch.
    void replace(int row, const QString& expression);

    std::vector<std::string> m_expressions;
};

/// A popup with the value of the expression under the mouse. It closes when the mouse or the program moves on.
class HoverValue final : public VariableTree {
    Q_OBJECT
public:
    HoverValue(Inspector& inspector, client::Profile& profile, QWidget* window);

    void showFor(const QString& expression, const QPoint& globalPosition);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void clear() override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void fit();

    std::string m_expression;
    QPoint m_anchor;
};

} // namespace warpglass::ui
