#pragma once

#include "model/Breakpoint.h"
#include "model/Finding.h"
#include "model/Gpu.h"

namespace warpglass {

enum class Verdict {
    Pass,
    Note,    ///< The result is worth knowing, but does not hinder debugging.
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

/// A prediction of where a breakpoint will bind, made from the program's file alone.
struct Forecast {
    std::string place;                    ///< The location as the user gave it.
    BindState state = BindState::Waiting; ///< This is `Waiting` when the file allows no prediction.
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
    std::string home; ///< The user's home folder on the target, which `asReport` hides.

    void add(Subject subject, Verdict verdict, std::string text, std::string remedy = {});
    void add(Subject subject, Verdict verdict, Finding finding);
    /// Adds a failed check together with a `debugging-unavailable` finding.
    void fail(Subject subject, std::string text, std::string remedy);
};

std::string_view describe(Subject subject);
std::string_view describe(Verdict verdict);

/// Returns "Ready to debug.", or a sentence with the number of failures or warnings.
std::string summary(const Checkup& checkup);

/// Formats the checkup for a bug tracker: without arguments, variables, conditions or UUIDs, and with "~" for home.
std::string asReport(const Checkup& checkup);

} // namespace warpglass
