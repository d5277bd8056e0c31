#include "client/export/TraceExport.h"

#include "base/Text.h"
#include "client/files/Saving.h"
#include "protocol/Json.h"

#include <QSaveFile>
#include <set>

namespace warpglass::client {
namespace {

using protocol::Json;

Json eventOf(const Activity& activity, std::uint64_t origin) {
    constexpr std::array categories{"kernel", "copy", "set", "failed call"};
    const auto microseconds = [](std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
    Json event{{"name", activity.name},
               {"cat", categories.at(static_cast<std::size_t>(activity.kind))},
               {"ph", activity.kind == Activity::Kind::FailedCall ? "i" : "X"},
               {"ts", microseconds(activity.start - origin)},
               {"pid", activity.device},
               {"tid", activity.stream}};
    if (activity.kind != Activity::Kind::FailedCall)
        event["dur"] = microseconds(activity.duration());
    if (activity.hasShape())
        event["args"] = {{"grid", toString(activity.gridDim)},
                         {"block", toString(activity.blockDim)},
                         {"shared memory", activity.bytes}};
    else if (activity.bytes > 0)
        event["args"] = {{"bytes", activity.bytes}};
    return event;
}

} // namespace

Status exportChromeTrace(const std::vector<Activity>& activities, const QString& path) {
    QSaveFile file(path);
    const char* separator = "";
    bool written = file.open(QIODevice::WriteOnly) && file.write(R"({"displayTimeUnit": "ns", "traceEvents": [)") > 0;
    const auto put = [&](const Json& event) {
        const auto text = concat(std::exchange(separator, ","), "\n", protocol::printJson(event));
        written = written && file.write(text.data(), std::ssize(text)) > 0;
    };
    const auto origin = originOf(activities);
    std::set<std::pair<unsigned, unsigned>> rows;
    for (const auto& activity : activities) {
        if (!activity.isTimed())
            continue;
        const auto name = [&](const char* what, const std::string& text) {
            put({{"name", what},
                 {"ph", "M"},
                 {"pid", activity.device},
                 {"tid", activity.stream},
                 {"args", {{"name", text}}}});
        };
        if (rows.emplace(activity.device, activity.stream).second) {
            name("process_name", concat("GPU ", activity.device));
            name("thread_name", describeStream(activity));
        }
        put(eventOf(activity, origin));
    }
    if (!written || file.write("\n]}\n") < 0 || !commitWhole(file))
        return cannotWrite(file);
    return Done{};
}

} // namespace warpglass::client
