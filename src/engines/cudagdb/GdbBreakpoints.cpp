#include "engines/cudagdb/GdbBreakpoints.h"

#include "base/Text.h"
#include "engines/cudagdb/Decoders.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

std::string toString(BreakpointNumber number) {
    return concat(static_cast<int>(number));
}

/// Turns "maths::scale<a::b>" into "scale<a::b>".
std::string withoutScope(const std::string& name) {
    const auto scopeEnd = name.rfind("::", name.find_first_of("<("));
    return scopeEnd == std::string::npos ? name : name.substr(scopeEnd + 2);
}

} // namespace

Result<EngineBreakpoint> GdbBreakpoints::insertAtLine(const std::string& file, int line) {
    WG_TRY(installed, insert(concat("--source ", mi::quote(file), " --line ", line)));
    // nvcc puts a generated function on line 1 of every source, so cuda-gdb does not move on to the next line of code.
    if (line != 1 || installed.locations.empty() ||
        !std::ranges::all_of(installed.locations, StandIns::isAddedByNvcc) ||
        m_standIns.deviceLinesOf(file, {}).contains(line))
        return installed;
    WG_CHECK(remove(installed.number));
    return insertAtLine(file, line + 1);
}

Result<EngineBreakpoint> GdbBreakpoints::insertAtFunction(const std::string& function) {
    WG_TRY(installed, insert("--function " + mi::quote(function)));
    if (!installed.locations.empty() || withoutScope(function) == function)
        return installed;
    WG_CHECK(remove(installed.number));
    return insert("--function " + mi::quote(withoutScope(function)));
}

Result<EngineBreakpoint> GdbBreakpoints::insertAtAddress(std::uint64_t address) {
    return insert("*" + toHex(address));
}

Result<EngineBreakpoint> GdbBreakpoints::insert(const std::string& place) {
    WG_TRY(reply, m_channel.run("-break-insert -f " + place));
    if (!reply.results.has("bkpt"))
        return badInput(concat("cuda-gdb set no breakpoint. ", trim(reply.log)));
    return decodeBreakpoint(reply.results["bkpt"]);
}

Result<EngineBreakpoint> GdbBreakpoints::setCondition(BreakpointNumber number, const std::string& condition) {
    WG_CHECK(m_channel.run(condition.empty()
                               ? "-break-condition " + toString(number)
                               : concat("-break-condition --force ", toString(number), " ", mi::quote(condition))));
    WG_TRY(reply, m_channel.run("-break-info " + toString(number)));
    const auto& rows = tableRows(reply.results);
    if (rows.empty())
        return badInput("cuda-gdb no longer has the breakpoint.");
    return decodeBreakpoint(rows.front());
}

Result<std::string> GdbBreakpoints::explainCondition(const EngineBreakpoint& breakpoint, std::uint64_t address) {
    // Setting the condition again makes cuda-gdb repeat its error for each location, including a kernel's host stub.
    const auto number = toString(breakpoint.number);
    WG_TRY(replies,
           m_channel.runAll({concat("-break-condition --force ", number, " ", mi::quote(breakpoint.condition))}));
    const auto location = std::ranges::find(breakpoint.locations, address, &CodeLocation::address);
    const auto index = location - breakpoint.locations.begin() + 1;
    for (const auto& name : {concat(number, ".", index), concat(index)}) {
        if (const auto complaint = between(replies[0].log, concat("location ", name, ", disabling:\n"), "\n"))
            return std::string(trim(*complaint));
    }
    return std::string();
}

Status GdbBreakpoints::setEnabled(BreakpointNumber number, bool enabled) {
    WG_CHECK(m_channel.run((enabled ? "-break-enable " : "-break-disable ") + toString(number)));
    return Done{};
}

Status GdbBreakpoints::setLocationEnabled(BreakpointNumber number, std::size_t index, bool enabled) {
    WG_CHECK(m_channel.run(concat(enabled ? "-break-enable " : "-break-disable ", toString(number), ".", index + 1)));
    return Done{};
}

Status GdbBreakpoints::remove(BreakpointNumber number) {
    WG_CHECK(m_channel.runAll({"-break-delete " + toString(number)}));
    return Done{};
}

Result<std::vector<EngineBreakpoint>> GdbBreakpoints::list() {
    WG_TRY(all, listAll());
    std::erase_if(all, [this](const EngineBreakpoint& each) { return m_unlisted.contains(each.number); });
    return all;
}

Result<std::set<BreakpointNumber>> GdbBreakpoints::insertUnlisted(const std::vector<std::string>& functions) {
    std::set<BreakpointNumber> numbers;
    for (const auto& function : functions) {
        const auto installed = insert("--function " + mi::quote(function));
        if (!installed && installed.error().kind != ErrorKind::BadInput)
            return installed.error();
        if (installed)
            numbers.insert(*m_unlisted.insert(installed->number).first);
    }
    return numbers;
}

Result<std::set<std::uint64_t>> GdbBreakpoints::addressesOf(const std::set<BreakpointNumber>& numbers) {
    WG_TRY(all, listAll());
    std::set<std::uint64_t> addresses;
    for (const auto& each : all) {
        for (const auto& location : each.locations) {
            if (numbers.contains(each.number))
                addresses.insert(location.address);
        }
    }
    return addresses;
}

Result<std::vector<EngineBreakpoint>> GdbBreakpoints::listAll() {
    WG_TRY(reply, m_channel.run("-break-list"));
    std::vector<EngineBreakpoint> all;
    for (const auto& row : tableRows(reply.results))
        all.push_back(decodeBreakpoint(row));
    return all;
}

Status GdbBreakpoints::apply(const StopSettings& settings) {
    const auto change = [&](bool StopSettings::*setting, const char* name, const char* on, const char* off) -> Status {
        if (settings.*setting != m_settings.*setting)
            WG_CHECK(m_channel.run(concat("-gdb-set cuda ", name, " ", settings.*setting ? on : off)));
        m_settings.*setting = settings.*setting;
        return Done{};
    };
    WG_CHECK(change(&StopSettings::announceLaunches, "kernel_events", "application", "none"));
    WG_CHECK(change(&StopSettings::atKernelEntry, "break_on_launch", "application", "none"));
    return change(&StopSettings::atApiError, "api_failures", "stop", "ignore");
}

} // namespace warpglass::cudagdb
