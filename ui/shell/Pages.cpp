#include "shell/Pages.h"

#include "panels/ArrayPage.h"
#include "panels/DisassemblyPage.h"
#include "panels/SourceArea.h"
#include "shell/Actions.h"
#include "widgets/Banners.h"

namespace warpglass::ui {

void addPages(Inspector& inspector, SourceArea& sources, const Actions& actions) {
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
