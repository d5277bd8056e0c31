#include "explain/SanitizerLog.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "model/Expression.h"
#include "model/Fault.h"

#include <algorithm>
#include <map>

namespace warpglass::explain {
namespace {

struct Report {
    std::string headline;
    std::vector<SourcePlace> chain;
    std::vector<std::string> details;
    std::optional<BlockIdx> block;
    std::optional<ThreadIdx> thread;
    std::size_t count = 1;
};

/// Parses "/src/a.cu:13:gather(float*)", "/src/a.cu:13" or "gather(float*)".
SourcePlace placeWithFileFirst(std::string_view text) {
    for (auto colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
        const auto end = std::min(text.find(':', colon + 1), text.size());
        if (const auto line = parseNumber<int>(text.substr(colon + 1, end - colon - 1)))
            return {withoutParameters(text.substr(std::min(end + 1, text.size()))), std::string(text.substr(0, colon)),
                    *line};
    }
    return {withoutParameters(text)};
}

/// Parses "gather(float*)+0x2b0 in /src/a.cu:13 [4 hazards]", or a host's "main in /src/a.cu:31 [0x8e1c] in app". Older
/// versions write "0x2b0 in /src/a.cu:13:gather(float*)" and "/src/a.cu:31:main [0x8e1c]".
SourcePlace placeIn(std::string_view text) {
    if (text.ends_with(" hazards]"))
        text = text.substr(0, text.rfind(" ["));
    text = text.starts_with("[0x") ? "" : text.substr(0, text.find(" [0x"));
    const auto in = text.find(" in ");
    if (in == std::string_view::npos || text.starts_with('/'))
        return placeWithFileFirst(text.substr(0, text.find("+0x")));
    auto place = placeWithFileFirst(text.substr(in + 4));
    if (!text.starts_with("0x"))
        place.function = withoutParameters(text.substr(0, std::min(text.find("+0x"), in)));
    return place;
}

/// Adds the place at the end of an "access at" line to the report. Returns the line with that place shortened.
std::string takeAccess(Report& report, std::string_view line) {
    constexpr std::string_view before = " access at ";
    const auto at = line.find(before) + before.size();
    report.chain.push_back(placeIn(line.substr(at)));
    return concat(line.substr(0, at), describe(report.chain.back()));
}

void addLine(Report& report, std::string_view line) {
    const bool hasThread = report.thread.has_value();
    if (line.starts_with("at ") || line.starts_with("Device Frame:") ||
        (line.starts_with("Host Frame:") && !hasThread)) {
        const auto place = placeIn(trim(line.substr(line.starts_with("at ") ? 3 : line.find(':') + 1)));
        // The frame after the stub is nvcc's wrapper, which bears the kernel's lines.
        auto& chain = report.chain;
        const bool isNvccs = isGeneratedSource(place.file) || (!chain.empty() && isLaunchStub(chain.back().function));
        chain.push_back(isNvccs ? SourcePlace{place.function} : place);
    } else if (line.starts_with("by thread")) {
        report.thread = parseTriple<ThreadTag>(between(line, "thread (", ")").value_or(""));
        report.block = parseTriple<BlockTag>(between(line, "block (", ")").value_or(""));
    } else if (line.starts_with("and ") && contains(line, " access at ")) {
        report.headline += " " + takeAccess(report, line);
    } else if (line.starts_with("and ") && !report.details.empty()) {
        report.details.back() += concat(" ", line);
    } else if (!line.starts_with("Saved host") && !line.starts_with("Host Frame") && !line.starts_with("in /")) {
        report.details.emplace_back(line);
    }
}

std::vector<Report> reportsIn(std::string_view log) {
    constexpr std::string_view margin = "========= ";
    std::vector<Report> reports;
    for (auto line : split(log, '\n')) {
        const auto text = line.starts_with(margin) ? trim(line.substr(margin.size())) : "";
        if (text.empty() || text == "COMPUTE-SANITIZER" || contains(text, " SUMMARY: "))
            continue;
        if (line[margin.size()] != ' ') {
            auto& report = reports.emplace_back();
            report.headline = contains(text, " access at ") ? takeAccess(report, text) : std::string(text);
            report.headline = replaceAll(report.headline, "Error: Race", "Race");
        } else if (!reports.empty()) {
            addLine(reports.back(), text);
        }
    }
    // These reports only say how the program ended, which its exit status tells too.
    std::erase_if(reports, [](const Report& each) {
        return each.headline == "Target application returned an error" ||
               contains(each.headline, "process didn't terminate successfully") ||
               each.headline.starts_with("Tracking kernels launched by child");
    });
    return reports;
}

/// Whether Compute Sanitizer reports on its own trouble, and not on a mistake in the program.
bool isOwnFailure(const Report& report) {
    return report.headline.starts_with("Internal Sanitizer Error") ||
           report.headline.starts_with("Target application") ||
           (report.headline.starts_with("Error: ") && report.chain.empty());
}

std::string remedyFor(Tool tool, const Report& report) {
    if (report.headline.starts_with("Program hit") || report.chain.empty())
        return "Run the program in the debugger, which tells why a call has failed.";
    switch (tool) {
    case Tool::Racecheck:
        return "Put a __syncthreads() or a __syncwarp() between the two accesses.";
    case Tool::Initcheck:
        return "Copy to that memory, or clear it, before the kernel reads it.";
    case Tool::Synccheck:
        return "Every thread that a barrier or a mask names must come to it, and no other.";
    default:
        return "Check the pointer and the index against the allocation.";
    }
}

Finding findingOf(Tool tool, const Report& report) {
    const auto place = usersPlaceIn(report.chain);
    auto message = concat(nameOf(tool), ": ", report.headline.substr(0, report.headline.find_last_not_of('.') + 1));
    if (!contains(report.headline, " access at ") && !describe(place).empty())
        message += concat(place.file.empty() ? ", in " : ", at ", describe(place));
    if (report.thread && report.block)
        message += concat(", in thread (", toString(*report.thread), ") of block (", toString(*report.block), ")");
    message += ".";
    for (const auto& detail : report.details)
        message += concat(" ", detail, detail.ends_with('.') ? "" : ".");
    if (report.count > 1)
        message += concat(" There are ", report.count, " such reports there.");
    Finding finding{FindingCode::Sanitizer, message, remedyFor(tool, report), place.file, place.line};
    if (!place.file.empty()) {
        const bool hasThread = report.thread && report.block;
        finding.offers = {{.kind = Offer::Kind::BreakAt,
                           .label = concat(hasThread ? "Break on That Thread at " : "Break at ", describe(place)),
                           .breakpoint = Breakpoint{.file = place.file,
                                                    .line = place.line,
                                                    .threads = hasThread ? onlyThreads(*report.block, report.thread)
                                                                         : ThreadFilter{}}}};
    }
    return finding;
}

} // namespace

std::vector<Finding> sanitizerFindings(Tool tool, std::string_view log) {
    std::vector<Report> groups;
    std::map<std::pair<std::string, SourcePlace>, std::size_t> indices;
    bool hasKernelError = false;
    for (auto& report : reportsIn(log)) {
        if (isOwnFailure(report))
            continue;
        // A kernel that was stopped for an error makes the calls after it fail.
        if (hasKernelError && (contains(report.headline, "(error 719)") || contains(report.headline, "(error 999)")))
            continue;
        hasKernelError = hasKernelError || report.thread;
        const auto [found, isNew] =
            indices.emplace(std::pair(report.headline, usersPlaceIn(report.chain)), groups.size());
        if (isNew)
            groups.push_back(std::move(report));
        else
            ++groups[found->second].count;
    }
    std::vector<Finding> findings;
    for (const auto& group : groups)
        findings.push_back(findingOf(tool, group));
    return findings;
}

std::optional<std::string> sanitizerFailure(std::string_view log, int exitCode) {
    if (contains(log, "terminated before first instrumented"))
        return "Compute Sanitizer has checked nothing, because the program ended before its first call into the CUDA "
               "driver. The program's output may say why.";
    std::vector<std::string> complaints;
    for (const auto& report : reportsIn(log)) {
        constexpr std::size_t mostComplaints = 3;
        const auto sentence =
            concat(report.headline, report.headline.ends_with('.') || report.headline.ends_with(')') ? "" : ".");
        if (isOwnFailure(report) && complaints.size() < mostComplaints && std::ranges::count(complaints, sentence) == 0)
            complaints.push_back(sentence);
    }
    if (!complaints.empty())
        return concat("Compute Sanitizer could not check the whole program. It says: ", join(complaints, " "));
    if (!contains(log, " SUMMARY: "))
        return concat("Compute Sanitizer ended with status ", exitCode,
                      " before it had finished its check. Anything that it printed is in the program's output.");
    return std::nullopt;
}

} // namespace warpglass::explain
