#pragma once

#include "client/connection/GpuInventory.h"
#include "client/settings/Profile.h"
#include "panels/Inspector.h"

namespace warpglass::ui {

class Actions;
class Launcher;
class Remedies;
class SourceArea;
class Workspace;

/// The parts of the window that a panel can be made from and connected to.
struct WindowParts {
    client::DebugSession& session;
    client::Profile& profile;
    client::GpuInventory& gpus;
    Inspector& inspector;
    Launcher& launcher;
    Remedies& remedies;
    SourceArea& sources;
    const Actions& actions;
    Workspace& workspace;
};

/// Makes every panel, and adds it to the workspace.
void addPanels(const WindowParts& parts);

} // namespace warpglass::ui
