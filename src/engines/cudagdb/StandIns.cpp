#include "engines/cudagdb/StandIns.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "binary/Program.h"
#include "binary/Symbols.h"
#include "engines/cudagdb/Decoders.h"
#include "model/Expression.h"

#include <algorithm>

namespace warpglass::cudagdb {
namespace {

/// Returns a search pattern for the function's own name, without its scope and template arguments.
std::string namePattern(const std::string& signature) {
    const auto name = withoutParameters(signature);
    const auto plain = std::string_view(name).substr(0, name.find('<'));
    const auto word = plain.substr(plain.find_last_of(": ") + 1);
    return isIdentifier(word) ? std::string(word) : "operator";
}

/// A stub's name holds the kernel's mangled one, in which each word follows its length.
bool namesKernel(const std::string& stub, const std::string& word) {
    return contains(stub, concat(word.size(), word));
}

/// A launch stub takes the kernel's parameters, with structs by reference and under their mangled names.
std::string comparableType(std::string_view type) {
    std::string plain;
    while (!type.empty()) {
        const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(type, isIdentifierCharacter) - type.begin());
        plain += length > 0 ? binary::readableName(type.substr(0, length)) : std::string(1, type.front());
        type.remove_prefix(std::max<std::size_t>(length, 1));
    }
    std::erase_if(plain, [](char character) { return character == '&' || character == ' '; });
    return plain;
}

/// Each instance of a kernel template has a helper that is named like it, with a prefix.
bool isHelperOf(const std::string& helper, const std::string& function) {
    constexpr std::string_view prefix = "__wrapper__device_stub_";
    return contains(helper, prefix) && withoutParameters(replaceAll(helper, prefix, "")) == withoutParameters(function);
}

} // namespace

bool StandIns::isAddedByNvcc(const CodeLocation& location) {
    return location.function.starts_with("__nv_") || location.function.starts_with("__sti__");
}

Result<bool> StandIns::isStandIn(const CodeLocation& location, int askedLine) {
    auto known = m_functions.find(location.address);
    if (known == m_functions.end()) {
        WG_TRY(facts, lookUp(location));
        known = m_functions.emplace(location.address, facts).first;
    }
    const auto& facts = known->second;
    const bool isOnHost = !facts.hostFile.empty();
    if (facts.deviceDummy || (isOnHost && isAddedByNvcc(location)))
        return true;
    const bool refusesCondition = location.state == CodeLocation::State::ConditionInvalid;
    if (askedLine >= location.line && !refusesCondition)
        return false;
    const auto& lines = deviceLinesOf(location.file, facts.hostFile);
    // A header's code may also be in a library that is yet to load, so a later function cannot be taken for its line.
    if (askedLine < facts.firstLine && (lines.empty() || !location.file.ends_with(".cu")))
        return true;
    // If a line has host and device code, and the condition is invalid on the host, the device code was meant.
    const int end = isOnHost ? location.line + (refusesCondition ? 1 : 0) : facts.firstLine;
    const auto nearest = lines.lower_bound(askedLine);
    return nearest != lines.end() && *nearest < end;
}

const std::set<int>& StandIns::deviceLinesOf(const std::string& source, const std::string& hostFile) {
    if (const auto file = hostFile.empty() ? m_inferior.program().native() : hostFile;
        m_filesRead.insert(file).second) {
        const auto mapped = platform::MappedFile::open(file, "program");
        const auto program = binary::readProgram(mapped ? (*mapped)->bytes() : "", binary::Detail::Modules);
        for (std::size_t index = 0; program && index < program->modules.size(); ++index) {
            const auto& code = program->modules[index].code;
            for (const auto& function : code.functions) {
                for (const auto& line : function.lines)
                    m_deviceLines[std::string(baseName(code.files[line.file]))].insert(line.number);
            }
        }
    }
    return m_deviceLines[std::string(baseName(source))];
}

Result<StandIns::FunctionFacts> StandIns::lookUp(const CodeLocation& location) {
    const auto word = namePattern(location.function);
    WG_TRY(replies, m_channel.runAll({consoleCommand("info symbol " + toHex(location.address)),
                                      "-symbol-info-functions --name " + mi::quote(word)}));
    FunctionFacts facts;
    std::string ownType;
    std::set<std::string> stubTypes;
    bool hasHelper = false;
    for (const auto& file : replies[1].results["symbols"]["debug"].items) {
        for (const auto& symbol : file["symbols"].items) {
            const int line = symbol["line"].toInt();
            hasHelper = hasHelper || isHelperOf(symbol["name"].text, location.function);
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
    const auto symbol = decodeSymbol(replies[0].console);
    if (!symbol.isHostCode())
        return facts;
    facts.hostFile = symbol.file.empty() ? m_inferior.program().native() : symbol.file;
    WG_TRY(scope, m_channel.runAll({consoleCommand("info scope *" + toHex(location.address))}));
    // nvcc's dummy consists of a variable named ___ and a call of exit. cuda-gdb switches off most kernels' host
    // wrappers itself, but not those of templates in a namespace, nor any in an anonymous one.
    facts.deviceDummy = contains(scope[0].console, "Symbol ___ is") || hasHelper || stubTypes.contains(ownType);
    return facts;
}

} // namespace warpglass::cudagdb
