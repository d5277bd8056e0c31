#include "models/GridModel.h"

#include "client/Strings.h"
#include "core/GridTree.h"
#include "models/Colors.h"
#include "models/PlainText.h"

namespace warpglass::ui {
namespace {

QString stateOf(const Kernel& kernel, bool hasChildren) {
    if (kernel.resident)
        return GridModel::tr("Active");
    return hasChildren && kernel.status == "Sleeping" ? GridModel::tr("Waiting for its children") : qt(kernel.status);
}

} // namespace

GridModel::GridModel(QObject* parent) : QStandardItemModel(parent) {
    setHorizontalHeaderLabels({tr("Grid"), tr("State"), tr("Arguments")});
}

QModelIndex GridModel::setGrids(const std::vector<Grid>& grids, std::optional<KernelId> focused,
                                const QIcon& focusIcon) {
    removeRows(0, rowCount());
    m_items.clear();
    std::map<KernelId, QStandardItem*> rows;
    for (const auto& place : treeOrder(grids)) {
        const auto& [kernel, arguments, unread] = *place.grid;
        QList<QStandardItem*> row;
        for (const auto& text :
             {qt(describeLaunch(kernel)), stateOf(kernel, place.hasChildren), qt(argumentsText(*place.grid))}) {
            auto* item = new QStandardItem(text);
            item->setEditable(false);
            item->setToolTip(plainToolTip(text));
            item->setData(static_cast<qlonglong>(kernel.id), KernelRole);
            row << item;
        }
        if (!kernel.resident)
            row[State]->setForeground(colors().muted);
        if (!unread.empty())
            row[Arguments]->setForeground(colors().muted);
        if (kernel.id == focused)
            row[Name]->setIcon(focusIcon);
        (place.depth > 0 ? rows.at(*kernel.parent) : invisibleRootItem())->appendRow(row);
        rows[kernel.id] = row[Name];
        m_items << row;
    }
    return focused && rows.contains(*focused) ? rows.at(*focused)->index() : QModelIndex();
}

void GridModel::muteAll() {
    for (auto* item : m_items)
        item->setForeground(colors().muted);
}

} // namespace warpglass::ui
