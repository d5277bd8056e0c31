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

/// The parts of the window, from which the panels, pages and banners are made and to which they are connected.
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
/// Makes the views that open as tabs beside the sources: the array, the disassembly and the capture.
void addPages(const WindowParts& parts);
/// Connects failures, refusals and findings to the banners. Each banner is dismissed when it no longer applies.
void postNotices(const WindowParts& parts);

} // namespace warpglass::ui
