#pragma once

namespace warpglass::ui {

class Actions;
class Inspector;
class SourceArea;
class Workspace;

/// Adds the views of warps, memory and machine code, and the ways from one to another.
void addMachineViews(Workspace& workspace, Inspector& inspector, SourceArea& sources, const Actions& actions);

} // namespace warpglass::ui
