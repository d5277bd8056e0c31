#include "cli/Report.h"
#include "core/GridTree.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "protocol/Messages.h"

#include <algorithm>

namespace warpglass::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string align(const Table& table) {
    constexpr std::size_t widestPadded = 40;
    std::vector<std::size_t> widths(table.front().size());
    for (const auto& row : table) {
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], std::min(row[column].size(), widestPadded));
    }
    std::string text;
    for (const auto& row : table) {
        for (std::size_t column = 0; column + 1 < row.size(); ++column)
            text += row[column] + std::string(widths[column] - std::min(row[column].size(), widths[column]) + 2, ' ');
        text += row.back() + '\n';
    }
    return text;
}

std::string stopText(const Stop& stop, const std::string& sourceLine) {
    const auto& frame = stop.focus.frame;
    const auto& gpu = stop.focus.gpu;
    auto text = concat(stop.description, "\n  ",
                       gpu ? concat(gpu->kernel.name, ", ", describe(gpu->id()))
                           : concat("host thread ", stop.focus.hostThread),
                       "\n  in ", frame.name());
    if (!frame.file.empty())
        text += concat(" at ", baseName(frame.file), ":", frame.line);
    return concat(text, sourceLine.empty() ? "" : ":  ", sourceLine, "\n");
}

std::string valuesText(const Report& report) {
    if (!report.valuesBlock) {
        std::string text;
        for (std::size_t column = 0; column < report.expressions.size(); ++column)
            text += concat(report.expressions[column], " = ", report.rows[0].values[column].markedText(), "\n");
        return text;
    }
    Table table{{"block", "thread", "state"}};
    table[0].insert(table[0].end(), report.expressions.begin(), report.expressions.end());
    for (const auto& row : report.rows) {
        const bool exited = row.state == LaneState::Exited;
        table.push_back({toString(*report.valuesBlock), toString(row.thread), std::string(describe(row.state))});
        for (const auto& value : row.values)
            table.back().push_back(exited ? "-" : value.markedText());
    }
    return align(table);
}

std::string gridsText(const std::vector<Grid>& grids) {
    Table table{{"grid", "state", "arguments"}};
    for (const auto& place : treeOrder(grids))
        table.push_back(
            {std::string(2 * static_cast<std::size_t>(place.depth), ' ') + describeLaunch(place.grid->kernel),
             lowerCase(place.grid->kernel.status), argumentsText(*place.grid)});
    return align(table);
}

std::string captureText(const CaptureReport& capture) {
    const auto& shape = capture.shape;
    auto text = concat("Captured ", capture.request.expressions.front(), " at ", baseName(capture.request.file), ":",
                       shape.line, " into ", capture.path, ": ", counted(shape.blocks, "block"), " of ",
                       counted(volume(shape.blockDim), "thread"), ", as ", capture.type, ".\n  min ",
                       capture.least.value_or("none"), ", max ", capture.greatest.value_or("none"), ", ", capture.nans,
                       " NaN\n");
    if (capture.reached < shape.threads())
        text += concat("  not reached: ", shape.threads() - capture.reached, ", written as ",
                       capture.fill.empty() ? "empty cells" : capture.fill, "\n");
    return shape.isComplete ? text : text + "  The launch had not ended.\n";
}

} // namespace

std::string asText(const Report& report) {
    if (report.checkup)
        return report.error ? "" : asReport(*report.checkup);
    std::vector<std::string> parts;
    if (report.stop)
        parts.push_back(stopText(*report.stop, report.sourceLine));
    else if (report.exitCode)
        parts.push_back(concat("The program ended with status ", *report.exitCode, ".\n"));
    if (report.capture)
        parts.push_back(captureText(*report.capture));
    if (report.grids && !report.grids->empty())
        parts.push_back(gridsText(*report.grids));
    if (!report.rows.empty())
        parts.push_back(valuesText(report));
    for (const auto& finding : report.findings) {
        // The error itself goes to standard error.
        const bool isTheError = report.error && report.error->message == finding.message;
        parts.push_back(
            isTheError ? finding.remedy + '\n'
                       : concat(protocol::nameOf(finding.code), ": ", finding.message, "\n  ", finding.remedy, "\n"));
    }
    const bool insideLine = !report.output.empty() && !report.output.ends_with('\n');
    return concat(insideLine ? "\n" : "", join(parts, "\n"));
}

} // namespace warpglass::cli
