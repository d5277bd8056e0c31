#include "panels/ChoiceBoxes.h"

#include "base/SourcePath.h"
#include "client/Strings.h"
#include "client/session/DebugSession.h"
#include "client/settings/Profile.h"
#include "widgets/Controls.h"

namespace warpglass::ui {
namespace {

QComboBox* profileBox(const char* name, const QString& title, client::DebugSession& session, client::Profile& profile,
                      const std::function<void(QComboBox&)>& fill) {
    auto* box = choiceBox(name, title, {});
    box->setFixedWidth(20 * box->fontMetrics().horizontalAdvance('0'));
    box->view()->setMinimumWidth(box->width() * 3 / 2);
    const auto list = [&session, box, fill] {
        box->clear();
        fill(*box);
        box->setEnabled(!session.capabilities().runsProgram);
    };
    list();
    QObject::connect(&profile, &client::Profile::changed, box, list);
    QObject::connect(&session, &client::DebugSession::stateChanged, box, list);
    return box;
}

} // namespace

QComboBox* configurationBox(client::DebugSession& session, client::Profile& profile,
                            const std::function<void()>& onChosen) {
    auto* box = profileBox(
        "configurations", QObject::tr("Configuration"), session, profile, [&session, &profile](QComboBox& list) {
            const bool showsFile = session.state() != client::SessionState::Idle && !session.capabilities().runsProgram;
            for (const auto& configuration : profile.settings().configurations)
                list.addItem(showsFile && configuration.launch.program.empty()
                                 ? qt(baseName(session.subject()))
                                 : qt(client::displayName(configuration)));
            list.setCurrentIndex(static_cast<int>(profile.settings().active));
        });
    QObject::connect(box, &QComboBox::activated, box, [&profile, onChosen](int index) {
        profile.edit([&](client::Settings& settings) { settings.active = static_cast<unsigned>(index); });
        onChosen();
    });
    return box;
}

QComboBox* targetBox(client::DebugSession& session, client::Profile& profile, QAction* add, QAction* edit) {
    const auto showChoice = [&profile](QComboBox& list) {
        list.setCurrentIndex(list.findData(qt(profile.settings().target().name)));
    };
    auto* box = profileBox("targets", QObject::tr("Target"), session, profile,
                           [&profile, add, edit, showChoice](QComboBox& list) {
                               list.addItem(qt(client::displayName(client::Target{})), QString(""));
                               for (const auto& target : profile.settings().targets)
                                   list.addItem(qt(target.name), qt(target.name));
                               list.insertSeparator(list.count());
                               list.addItem(add->text().remove('&'), QVariant::fromValue(add));
                               if (!profile.settings().target().name.empty())
                                   list.addItem(edit->text().remove('&'), QVariant::fromValue(edit));
                               showChoice(list);
                           });
    QObject::connect(box, &QComboBox::activated, box, [&profile, box, showChoice](int index) {
        const auto choice = box->itemData(index);
        showChoice(*box);
        if (auto* action = choice.value<QAction*>())
            action->trigger();
        else
            profile.edit(
                [&](client::Settings& settings) { settings.configuration().target = choice.toString().toStdString(); });
    });
    return box;
}

} // namespace warpglass::ui
