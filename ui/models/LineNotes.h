#pragma once

#include "model/BuiltSource.h"
#include "model/Stop.h"
#include "model/Values.h"

#include <QString>
#include <functional>
#include <map>

/// What is written beside the source's lines.
namespace warpglass::ui {

using LineNotes = std::map<int, QString>;

/// Where the focus is to be shown. In a warp that has faulted, that is the fault's line.
SourcePlace placeOf(const Focus& focus, const Stop& stop);
/// For that line.
QString focusNote(const Focus& focus, const Stop& stop);
/// For the lines of a file that the warp's other lanes are on.
LineNotes laneNotes(const Focus& focus, const Stop& stop,
                    const std::function<bool(const std::string& file)>& isThisFile);
/// The values of the variables that a line names, and of each other at its last mention before it in the function.
LineNotes valueNotes(const std::vector<Variable>& locals, int line, const std::function<QString(int line)>& textOf);

/// For the lines that the optimiser has removed or merged. It leaves out those that could never have had code.
LineNotes codeNotes(const BuiltSource& source, const std::function<QString(int line)>& textOf);

} // namespace warpglass::ui
