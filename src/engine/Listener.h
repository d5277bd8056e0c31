#pragma once

#include "base/Progress.h"
#include "model/Activity.h"
#include "model/BuiltSource.h"
#include "model/Capture.h"
#include "model/Finding.h"
#include "model/Stop.h"

#include <vector>

namespace warpglass::engine {

/// Hears all that happens in a session. It must not call back into the session.
class Listener : public Supervisor {
public:
    virtual void resumed() = 0;
    virtual void stopped(const Stop& stop) = 0;
    virtual void ended(const Ending& ending) = 0;
    virtual void programPrinted(std::string_view text) = 0;
    virtual void debuggerPrinted(std::string_view text) = 0;
    /// A log point's line.
    virtual void logged(std::string_view text) = 0;
    virtual void breakpointChanged(const BreakpointStatus& status) = 0;
    /// The user changed the set of breakpoints through cuda-gdb's console.
    virtual void breakpointsEdited(const std::vector<Breakpoint>& breakpoints) = 0;
    virtual void found(const Finding& finding) = 0;
    virtual void sourcesBuilt(const std::vector<BuiltSource>& sources) = 0;
    virtual void happened(const std::vector<Activity>& activities) = 0;

    virtual void captureBegun(const CaptureShape& shape) = 0;
    /// The next values of a column; or with none, whether the next threads were reached.
    virtual void capturePiece(std::optional<unsigned> column, std::string bytes) = 0;
    virtual void captureEnded(const CaptureEnding& ending) = 0;
};

} // namespace warpglass::engine
