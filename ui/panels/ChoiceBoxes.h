#pragma once

#include <functional>

class QAction;
class QComboBox;

namespace warpglass::client {
class DebugSession;
class Profile;
} // namespace warpglass::client

/// The toolbar's combo boxes for the configuration and the target. Neither can be changed while a program runs.
namespace warpglass::ui {

QComboBox* configurationBox(client::DebugSession& session, client::Profile& profile,
                            const std::function<void()>& onChosen);

/// The actions `add` and `edit` appear as the last entries of the list.
QComboBox* targetBox(client::DebugSession& session, client::Profile& profile, QAction* add, QAction* edit);

} // namespace warpglass::ui
