#include "debugger/Breakpoints.h"

#include "core/Expression.h"
#include "core/SourcePath.h"
#include "core/Text.h"
#include "debugger/Decoders.h"
#include "debugger/MiChannel.h"

namespace warpglass::debugger {
namespace {

std::string toString(BreakpointNumber number) {
    return concat(static_cast<int>(number));
}

/// A pattern for the function's own name, without its scope and template arguments.
std::string namePattern(const std::string& signature) {
    const auto name = withoutParameters(signature);
    const auto plain = std::string_view(name).substr(0, name.find('<'));
    const auto word = plain.substr(plain.find_last_of(": ") + 1);
    return isIdentifier(word) ? std::string(word) : "operator";
}

/// "scale<a::b>" from "maths::scale<a::b>".
std::string withoutScope(const std::string& name) {
    const auto scopeEnd = name.rfind("::", name.find_first_of("<("));
    return scopeEnd == std::string::npos ? name : name.substr(scopeEnd + 2);
}

/// A stub's name holds the kernel's mangled one, in which each word follows its length.
bool namesKernel(const std::string& stub, const std::string& word) {
    return contains(stub, concat(word.size(), word));
}

/// A launch stub takes the kernel's parameters, with structs by reference.
std::string comparableType(std::string type) {
    std::erase_if(type, [](char character) { return character == '&' || character == ' '; });
    return type;
}

} // namespace

Result<Installed> Breakpoints::insertAtLine(const std::string& file, int line) {
    return insert(concat("--source ", mi::quote(file), " --line ", line));
}

Result<Installed> Breakpoints::insertAtFunction(const std::string& function) {
    WG_TRY(installed, insert("--function " + mi::quote(function)));
    if (!installed.locations.empty() || withoutScope(function) == function)
        return installed;
    WG_CHECK(remove(installed.number));
    return insert("--function " + mi::quote(withoutScope(function)));
}

Result<Installed> Breakpoints::insertAtAddress(std::uint64_t address) {
    return insert("*" + toHex(address));
}

Result<Installed> Breakpoints::insert(const std::string& place) {
    WG_TRY(reply, m_channel.run("-break-insert -f " + place));
    if (!reply.results.has("bkpt"))
        return badInput(concat("cuda-gdb set no breakpoint. ", trim(reply.log)));
    return decodeBreakpoint(reply.results["bkpt"]);
}

Result<Installed> Breakpoints::setCondition(BreakpointNumber number, const std::string& condition) {
    WG_CHECK(m_channel.run(condition.empty()
                               ? "-break-condition " + toString(number)
                               : concat("-break-condition --force ", toString(number), " ", mi::quote(condition))));
    WG_TRY(reply, m_channel.run("-break-info " + toString(number)));
    const auto& rows = tableRows(reply.results);
    if (rows.empty())
        return badInput("cuda-gdb no longer has the breakpoint.");
    return decodeBreakpoint(rows.front());
}

Result<std::string> Breakpoints::explainCondition(BreakpointNumber number, const std::string& condition) {
    WG_TRY(replies, m_channel.runAll({concat("-break-condition ", toString(number), " ", mi::quote(condition))}));
    if (!replies[0].succeeded)
        return replies[0].message();
    return std::string(trim(between(replies[0].log, "disabling:\n", "\n").value_or("")));
}

Status Breakpoints::setEnabled(BreakpointNumber number, bool enabled) {
    WG_CHECK(m_channel.run((enabled ? "-break-enable " : "-break-disable ") + toString(number)));
    return Done{};
}

Status Breakpoints::setLocationEnabled(BreakpointNumber number, std::size_t index, bool enabled) {
    WG_CHECK(m_channel.run(concat(enabled ? "-break-enable " : "-break-disable ", toString(number), ".", index + 1)));
    return Done{};
}

Status Breakpoints::remove(BreakpointNumber number) {
    WG_CHECK(m_channel.runAll({"-break-delete " + toString(number)}));
    return Done{};
}

Result<std::vector<Installed>> Breakpoints::list() {
    WG_TRY(all, listAll());
    std::erase_if(all, [this](const Installed& each) { return m_unlisted.contains(each.number); });
    return all;
}

Result<std::set<BreakpointNumber>> Breakpoints::insertUnlisted(const std::vector<std::string>& functions) {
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

Result<std::set<std::uint64_t>> Breakpoints::addressesOf(const std::set<BreakpointNumber>& numbers) {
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

Result<std::vector<Installed>> Breakpoints::listAll() {
    WG_TRY(reply, m_channel.run("-break-list"));
    std::vector<Installed> all;
    for (const auto& row : tableRows(reply.results))
        all.push_back(decodeBreakpoint(row));
    return all;
}

Status Breakpoints::apply(const StopSettings& settings) {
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

Result<bool> Breakpoints::isStandIn(const CodeLocation& location, int askedLine) {
    auto known = m_functions.find(location.address);
    if (known == m_functions.end()) {
        WG_TRY(facts, lookUp(location));
        known = m_functions.emplace(location.address, facts).first;
    }
    return known->second.deviceDummy || askedLine < known->second.firstLine;
}

Result<Breakpoints::FunctionFacts> Breakpoints::lookUp(const CodeLocation& location) {
    const auto word = namePattern(location.function);
    WG_TRY(replies, m_channel.runAll({consoleCommand("info symbol " + toHex(location.address)),
                                      "-symbol-info-functions --name " + mi::quote(word)}));
    FunctionFacts facts;
    std::string ownType;
    std::set<std::string> stubTypes;
    for (const auto& file : replies[1].results["symbols"]["debug"].items) {
        for (const auto& symbol : file["symbols"].items) {
            const int line = symbol["line"].toInt();
            if (isLaunchStub(symbol["name"].text) && namesKernel(symbol["name"].text, word)) {
                stubTypes.insert(comparableType(symbol["type"].text));
            } else if (baseName(file["filename"].text) == baseName(location.file) && facts.firstLine < line &&
                       line <= location.line) {
                facts.firstLine = line;
                ownType = comparableType(symbol["type"].text);
            }
        }
    }
    // `info scope` on device code can crash a cuda-gdb older than 13.1.
    if (!decodeSymbol(replies[0].console).isHostCode())
        return facts;
    WG_TRY(scope, m_channel.runAll({consoleCommand("info scope *" + toHex(location.address))}));
    // nvcc's dummy consists of a variable named ___ and a call of exit. cuda-gdb switches off most kernels' host
    // wrappers itself, but not those of templates in a namespace, nor any in an anonymous one.
    facts.deviceDummy = contains(scope[0].console, "Symbol ___ is") || stubTypes.contains(ownType);
    return facts;
}

} // namespace warpglass::debugger
