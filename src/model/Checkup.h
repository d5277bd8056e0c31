#pragma once

#include "model/Breakpoint.h"
#include "model/Finding.h"
#include "model/Gpu.h"

namespace warpglass {

enum class Verdict {
    Pass,
    Note,    ///< Worth knowing, and in nobody's way.
    Warning, ///< Some debugging will not work.
    Fail,    ///< Kernels cannot be debugged.
};

enum class Subject {
    Driver,
    Gpu,
    Watchdog,
    CudaGdb,
    Toolkit,
    Ptrace,
    Windows,
    Program,
    DebugInfo,
    Ptx,
    GpuCode,
    DynamicParallelism,
    Breakpoint,
    SelfTest,
};

struct Check {
    Subject subject = Subject::Driver;
    Verdict verdict = Verdict::Pass;
    std::string text;
    std::string remedy;
    std::vector<Offer> offers;
};

/// Where a breakpoint will bind, going by the program's file alone.
struct Forecast {
    std::string place;                    ///< As it was asked for.
    BindState state = BindState::Waiting; ///< `Waiting` when the file does not tell.
    std::string file;
    int line = 0;
    std::string function;
    bool onDevice = false;
    bool onHost = false;
    std::string reason;
};

/// The doctor's report.
struct Checkup {
    std::vector<Check> checks;
    std::vector<Finding> findings;
    std::vector<Forecast> breakpoints;
    GpuList machine;
    std::string home; ///< The user's folder on the target, which a report for others leaves out.

    void add(Subject subject, Verdict verdict, std::string text, std::string remedy = {});
    void add(Subject subject, Verdict verdict, Finding finding);
    /// Adds a check that failed, and its `debugging-unavailable`.
    void fail(Subject subject, std::string text, std::string remedy);
};

std::string_view describe(Subject subject);
std::string_view describe(Verdict verdict);

/// "Ready to debug.", or how much is wrong.
std::string summary(const Checkup& checkup);

/// Fit for a bug tracker: it holds no arguments, variables, conditions or UUIDs, and the home folder is "~".
std::string asReport(const Checkup& checkup);

} // namespace warpglass
