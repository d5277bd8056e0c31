#pragma once

#include "model/BuiltSource.h"
#include "model/Stop.h"
#include "model/Values.h"

#include <QString>
#include <functional>
#include <map>

/// The annotations that the source view shows at the ends of lines.
namespace warpglass::ui {

using LineNotes = std::map<int, QString>;

/// Returns the place at which to mark the focus. For a warp that has faulted, that is the line of the fault.
SourcePlace placeOf(const Focus& focus, const Stop& stop);
/// Returns the note for the line at which the focus is marked.
QString focusNote(const Focus& focus, const Stop& stop);
/// Returns notes for the lines of one file at which the warp's other lanes are.
LineNotes laneNotes(const Focus& focus, const Stop& stop,
                    const std::function<bool(const std::string& file)>& isThisFile);
/// Notes the values of the variables on `line`, and each variable's value at its last earlier mention in the function.
LineNotes valueNotes(const std::vector<Variable>& locals, int line, const std::function<QString(int line)>& textOf);

/// Notes the lines that the optimiser removed or merged, except comments, braces and others that never have code.
LineNotes codeNotes(const BuiltSource& source, const std::function<QString(int line)>& textOf);

} // namespace warpglass::ui
