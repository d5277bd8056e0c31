#pragma once

#include <QDialog>

namespace warpglass::client {
class AgentConnection;
class GpuInventory;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

/// Opens the dialog that edits the list of configurations. The one selected when it is accepted becomes the active one.
/// `isLocked` keeps the user from selecting another, as is needed while the active one's program runs.
/// `startsWithNew` begins on an empty configuration, which is added if the active one has a program.
QDialog* editConfigurations(QWidget* parent, client::Profile& profile, const client::GpuInventory& gpus,
                            client::AgentConnection& agent, bool isLocked, bool startsWithNew);

} // namespace warpglass::ui
