#include "panels/ModulesPanel.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "model/ShortNames.h"
#include "models/Colors.h"
#include "models/PlainText.h"

#include <QScrollBar>

namespace warpglass::ui {
namespace {

QStandardItem* addRow(QStandardItem& parent, const std::string& name, const QString& level, const std::string& details,
                      const std::string& more = {}) {
    QList<QStandardItem*> row;
    for (const auto& text : {qt(shortened(name)), level, qt(details)}) {
        row << new QStandardItem(text);
        row.back()->setEditable(false);
        row.back()->setToolTip(plainToolTip(qt(name + more)));
    }
    parent.appendRow(row);
    return row.front();
}

void addModule(QStandardItem& context, const Resources::Module& module) {
    constexpr std::size_t mostNamed = 20;
    const QStringList levels{ModulesPanel::tr("None"), ModulesPanel::tr("Lines (-lineinfo)"),
                             ModulesPanel::tr("Full (-G)")};
    std::vector<std::string> kernels;
    std::string whole;
    for (const auto& kernel : module.kernels) {
        whole += kernels.size() < mostNamed ? "\n" + kernel : "";
        kernels.push_back(shortened(kernel));
    }
    addRow(context, module.name.empty() ? "(no code)" : module.name, levels.at(static_cast<int>(module.debugLevel)),
           concat((module.size + 1023) / 1024, " KiB; ", module.hasProbes ? "rebuilt with probes; " : "",
                  kernels.empty() ? "no kernels" : listed(kernels)),
           whole);
}

} // namespace

ModulesPanel::ModulesPanel(Inspector& inspector) : StopView(inspector) {
    m_rows->setHorizontalHeaderLabels({tr("Device, context and module"), tr("Debug information"), tr("Details")});
    m_view->setRootIsDecorated(true);
    tightColumn(this, {m_view});
    setFocusProxy(m_view);
    clear();
}

void ModulesPanel::readSeparately() {
    session().snapshot({.resources = true}, this, [this](const Snapshot& snapshot) { present(snapshot); });
}

void ModulesPanel::present(const Snapshot& snapshot) {
    const int scrolled = m_view->verticalScrollBar()->value();
    m_rows->removeRows(0, m_rows->rowCount());
    const auto resources = snapshot.resources.value_or(Resources{});
    for (const auto& device : resources.devices) {
        auto* deviceRow = addRow(*m_rows->invisibleRootItem(), concat("GPU ", device.number, ": ", device.name), {},
                                 concat(device.architecture, "; ", device.busySms, " of ", device.sms,
                                        " SMs busy; up to ", device.warpsPerSm, " warps on each"));
        for (const auto& context : device.contexts) {
            auto* contextRow = addRow(
                *deviceRow, "Context " + toHex(context.id), {},
                concat(context.state, "; ", counted(context.modules.size(), "module"), ", with the driver's own"));
            for (const auto& module : context.modules)
                addModule(*contextRow, module);
        }
    }
    m_view->setPalette({});
    m_view->expandAll();
    fitColumns(m_view);
    m_view->doItemsLayout();
    m_view->verticalScrollBar()->setValue(scrolled);
    setEmptyText(m_view, tr("The program has not used a GPU yet."));
}

void ModulesPanel::markStale() {
    QPalette grey;
    grey.setColor(QPalette::Text, colors().muted);
    m_view->setPalette(grey);
}

void ModulesPanel::clear() {
    m_rows->removeRows(0, m_rows->rowCount());
    setEmptyText(m_view, idleText(tr("the devices, contexts and modules")));
}

} // namespace warpglass::ui
