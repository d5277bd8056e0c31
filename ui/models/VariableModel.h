#pragma once

#include "models/ChangeTracker.h"

#include <QAbstractItemModel>
#include <memory>
#include <set>

namespace warpglass::ui {

/// A tree of variables that keeps its rows, and what is expanded, from one stop to the next.
class VariableModel : public QAbstractItemModel {
    Q_OBJECT
public:
    enum Column { Name, ValueColumn, Type, ColumnCount };
    /// `CulpritRole` gives the text before the wrong part of a watch, and that part. It is empty for a watch that is
    /// right.
    enum Role { ExpressionRole = Qt::UserRole, ShapeRole, CulpritRole };
    static constexpr std::uint64_t pageSize = 100;

    VariableModel();
    ~VariableModel() override;

    void setContext(unsigned revision, const Focus& focus, bool writable);
    void setNamesEditable(bool editable) { m_namesEditable = editable; }
    /// Replaces the top-level variables, and fills their expanded nodes from the pages.
    void update(const std::vector<Variable>& roots, const std::vector<Page>& pages);
    /// Greys the values out until the next update.
    void markStale();
    /// Replaces the variables by rows that have these names and no values.
    void clearValues(const std::vector<std::string>& names);

    void setExpanded(const QModelIndex& index, bool expanded);
    bool isExpanded(const QModelIndex& index) const;
    std::vector<PageRequest> expandedPages() const;
    bool lacksPages() const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    bool hasChildren(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void assignmentRequested(const QString& expression, const QString& value);
    void renameRequested(int row, const QString& expression);

private:
    struct Node;

    Node& nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node, int column = 0) const;
    void merge(Node& parent, std::vector<Node> fresh);
    void fill(Node& node, const std::vector<Page>& pages);
    void announceChange(const Node& parent);
    void visitExpanded(const Node& parent, const std::function<void(const Node&)>& visit) const;
    QVariant valueData(const Node& node, int role) const;

    std::unique_ptr<Node> m_root;
    std::set<std::string> m_expanded;
    ChangeTracker m_changes;
    ThreadIdx m_thread;
    bool m_stale = false;
    bool m_writable = false;
    bool m_namesEditable = false;
};

} // namespace warpglass::ui
