#include "model/Checkup.h"

#include "base/Text.h"
#include "base/Version.h"

#include <algorithm>
#include <array>

namespace warpglass {

void Checkup::add(Subject subject, Verdict verdict, std::string text, std::string remedy) {
    checks.push_back({subject, verdict, std::move(text), std::move(remedy)});
}

void Checkup::add(Subject subject, Verdict verdict, Finding finding) {
    checks.push_back({subject, verdict, finding.message, finding.remedy, finding.offers});
    findings.push_back(std::move(finding));
}

void Checkup::fail(Subject subject, std::string text, std::string remedy) {
    add(subject, Verdict::Fail, Finding{FindingCode::DebuggingUnavailable, std::move(text), std::move(remedy)});
}

std::string_view describe(Subject subject) {
    constexpr std::array names{
        "Driver",     "GPU",      "Watchdog",          "cuda-gdb", "Toolkit",          "Permissions",
        "Windows",    "Program",  "Debug information", "PTX",      "Code for the GPU", "Dynamic parallelism",
        "Breakpoint", "Self-test"};
    return names.at(static_cast<std::size_t>(subject));
}

std::string_view describe(Verdict verdict) {
    constexpr std::array names{"pass", "note", "warning", "fail"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string summary(const Checkup& checkup) {
    const auto count = [&](Verdict verdict) {
        return static_cast<std::uint64_t>(std::ranges::count(checkup.checks, verdict, &Check::verdict));
    };
    if (const auto failed = count(Verdict::Fail); failed > 0)
        return concat("Kernels cannot be debugged yet: ", counted(failed, "check"), " failed.");
    const auto warnings = count(Verdict::Warning);
    return warnings > 0 ? concat("Ready to debug, with ", counted(warnings, "warning"), ".") : "Ready to debug.";
}

std::string asReport(const Checkup& checkup) {
    constexpr std::size_t verdictWidth = 9;
    auto text = concat("Warpglass ", version, " doctor. ", summary(checkup), "\n\n");
    for (const auto& check : checkup.checks) {
        const auto verdict = describe(check.verdict);
        text += concat(verdict, std::string(verdictWidth - verdict.size(), ' '), describe(check.subject), ": ",
                       check.text, "\n");
        if (!check.remedy.empty())
            text += concat(std::string(verdictWidth, ' '), check.remedy, "\n");
    }
    return checkup.home.size() > 1 ? replaceAll(text, checkup.home + '/', "~/") : text;
}

} // namespace warpglass
