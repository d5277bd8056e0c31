#include "engines/cudagdb/Follower.h"

#include "base/Text.h"
#include "platform/Seeker.h"

#include <set>

namespace warpglass::cudagdb {
namespace {

constexpr auto reportName = "started";

} // namespace

Launch Follower::throughSeeker(Launch launch, const platform::Path& scratch) {
    if (!launch.follow.empty()) {
        launch.args.insert(launch.args.begin(),
                           {platform::seekFlag, launch.follow, scratch / reportName, launch.program});
        launch.program = platform::ownExecutable();
        launch.typedProgram.clear();
    }
    return launch;
}

Status Follower::catchExec() {
    if (m_wanted.empty())
        return Done{};
    WG_TRY(reply, m_channel.run(consoleCommand("catch exec")));
    m_catchpoint = between(reply.console, "Catchpoint ", " ");
    return Done{};
}

bool Follower::isSeekerStop(const mi::Value& stop) const {
    return m_catchpoint && (stop.has("new-exec") || stop["reason"].text == "breakpoint-hit");
}

Result<std::optional<std::string>> Follower::takeProgram(const mi::Value& stop) {
    if (!stop.has("new-exec") || !m_catchpoint)
        return std::optional<std::string>();
    WG_CHECK(m_channel.run("-break-delete " + *std::exchange(m_catchpoint, std::nullopt)));
    return std::optional(stop["new-exec"].text);
}

std::string Follower::whyNotFound() const {
    if (!m_catchpoint)
        return {};
    const auto report = platform::readFile(m_scratch / reportName);
    std::set<std::string> seen;
    for (const auto name : split(trim(report), '\n'))
        seen.emplace(name);
    return concat("The launcher ended, and had started no program named ", m_wanted, ". It started ",
                  report.empty() ? "none at all" : listed({seen.begin(), seen.end()}), ".");
}

} // namespace warpglass::cudagdb
