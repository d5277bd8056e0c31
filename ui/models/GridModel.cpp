#include "models/GridModel.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "model/GridTree.h"
#include "model/ShortNames.h"
#include "models/Colors.h"
#include "models/PlainText.h"

namespace warpglass::ui {
namespace {

QString stateOf(const Kernel& kernel, bool hasChildren) {
    if (kernel.resident)
        return GridModel::tr("Active");
    return hasChildren && kernel.status == "Sleeping" ? GridModel::tr("Waiting for its children") : qt(kernel.status);
}

QString launchOf(Kernel kernel, const GridProgress& progress) {
    kernel.name = shortened(kernel.name);
    const auto& cluster = progress.clusterDim;
    return qt(concat(describeLaunch(kernel),
                     cluster && volume(*cluster) > 1 ? concat(" in clusters of (", toString(*cluster), ")") : ""));
}

QString progressOf(const Kernel& kernel, const GridProgress& progress) {
    if (progress.resident == 0)
        return {};
    if (volume(kernel.gridDim) == 1)
        return GridModel::tr("Its only block is on the GPU");
    // The GPU does not tell whether a block that is not resident has ended or has yet to start.
    return GridModel::tr("%L1 of %L2 blocks on the GPU, up to block %L3")
        .arg(progress.resident)
        .arg(volume(kernel.gridDim))
        .arg(progress.started - 1);
}

} // namespace

GridModel::GridModel(QObject* parent) : QStandardItemModel(parent) {
    setHorizontalHeaderLabels({tr("Grid"), tr("State"), tr("Arguments"), tr("Progress")});
}

QModelIndex GridModel::setGrids(const std::vector<Grid>& grids, std::optional<KernelId> focused,
                                const QIcon& focusIcon) {
    removeRows(0, rowCount());
    m_items.clear();
    std::map<KernelId, QStandardItem*> rows;
    for (const auto& place : treeOrder(grids)) {
        const auto& [kernel, arguments, unread, progress] = *place.grid;
        QList<QStandardItem*> row;
        for (const auto& text : {launchOf(kernel, progress), stateOf(kernel, place.hasChildren),
                                 qt(argumentsText(*place.grid)), progressOf(kernel, progress)}) {
            auto* item = new QStandardItem(text);
            item->setEditable(false);
            item->setToolTip(plainToolTip(text));
            item->setData(static_cast<qlonglong>(kernel.id), KernelRole);
            row << item;
        }
        row[Name]->setToolTip(plainToolTip(qt(describeLaunch(kernel))));
        if (progress.resident > 0) {
            const auto all = static_cast<double>(volume(kernel.gridDim));
            row[Progress]->setData(static_cast<double>(progress.started - progress.resident) / all, ResidentStartRole);
            row[Progress]->setData(static_cast<double>(progress.started) / all, ResidentEndRole);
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
