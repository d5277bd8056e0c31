#pragma once

namespace warpglass::ui {

class Actions;
class Inspector;
class SourceArea;

/// Adds the views that open as tabs beside the sources: the array and the disassembly.
void addPages(Inspector& inspector, SourceArea& sources, const Actions& actions);

} // namespace warpglass::ui
