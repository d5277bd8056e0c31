#include "MachineViews.h"

#include "Actions.h"
#include "Workspace.h"
#include "panels/ArrayPage.h"
#include "panels/DisassemblyPage.h"
#include "panels/MemoryPanel.h"
#include "panels/ModulesPanel.h"
#include "panels/RegistersPanel.h"
#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "panels/WarpsPanel.h"
#include "widgets/Banners.h"

namespace warpglass::ui {

void addMachineViews(Workspace& workspace, Inspector& inspector, SourceArea& sources, const Actions& actions) {
    const auto key = [](Qt::Key letter) { return Qt::ALT | Qt::SHIFT | letter; };
    auto* memory = new MemoryPanel(inspector);
    workspace.add(Panel::Warps, "Warps", key(Qt::Key_W), new WarpsPanel(inspector));
    workspace.add(Panel::Memory, "Memory", key(Qt::Key_M), memory);
    workspace.add(Panel::Registers, "Registers", key(Qt::Key_R), new RegistersPanel(inspector));
    workspace.add(Panel::Modules, "Modules", key(Qt::Key_U), new ModulesPanel(inspector));
    QObject::connect(&inspector, &Inspector::memoryWanted, memory, [&workspace, memory](const QString& expression) {
        memory->showMemory(expression);
        workspace.open(Panel::Memory);
    });

    auto* array = new ArrayPage(inspector, &sources);
    const auto showArray = [&sources, array](const QString& expression) {
        if (!expression.isEmpty())
            array->showArray(expression);
        sources.tabs().showPage(array, ArrayPage::tr("Array"));
        array->setFocus();
    };
    QObject::connect(&inspector, &Inspector::arrayWanted, array, showArray);
    QObject::connect(&actions, &Actions::arrayWanted, array, showArray);

    auto* code = new DisassemblyPage(inspector, sources);
    const auto showCode = [&sources, code] {
        sources.tabs().showPage(code, DisassemblyPage::tr("Disassembly"));
        code->setFocus();
    };
    QObject::connect(&sources, &SourceArea::disassemblyWanted, code, showCode);
    QObject::connect(&actions, &Actions::disassemblyWanted, code, showCode);

    auto& banners = sources.banners();
    QObject::connect(&inspector, &Inspector::refused, &banners,
                     [&banners](const QString& text) { banners.post(Banners::Topic::Refusal, {.text = text}); });
    QObject::connect(&inspector, &Inspector::told, &banners, [&banners](const QString& text) {
        banners.post(Banners::Topic::Refusal, {Banners::Severity::Information, text});
    });
}

} // namespace warpglass::ui
