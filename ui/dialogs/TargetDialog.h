#pragma once

#include "client/connection/Transport.h"

class QWidget;

namespace warpglass::client {
class Profile;
}

namespace warpglass::ui {

/// Opens the dialog that edits, tests or deletes a target, or that adds one if `target` has no name.
/// Accepting it also makes that the active configuration's target.
void showTargetDialog(QWidget* parent, client::Profile& profile, const client::Transport::Programs& programs,
                      const client::Target& target);

} // namespace warpglass::ui
