#include "parsers/Parsers.h"

#include "base/Text.h"
#include "binary/DeviceVariables.h"
#include "binary/FileKinds.h"
#include "binary/FrameRepair.h"
#include "binary/Inlines.h"
#include "binary/KernelFacts.h"
#include "binary/Program.h"
#include "binary/PtxText.h"
#include "binary/RegisterMap.h"
#include "binary/Symbols.h"
#include "client/settings/LaunchJson.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/mi/Parser.h"
#include "model/Breakpoint.h"
#include "model/Expression.h"
#include "model/ShortNames.h"
#include "probes/Instrument.h"
#include "probes/LoadedModule.h"
#include "protocol/Framing.h"
#include "protocol/Messages.h"

namespace warpglass::test {
namespace {

void discard(const auto&... /*results*/) {}

void feedMi(std::string_view bytes) {
    for (const auto& line : mi::LineSplitter().feed(concat(bytes, "\n"))) {
        using namespace cudagdb;
        const auto record = mi::parseLine(line);
        const auto& results = record.results;
        discard(decodeHalt(results), decodeExit(results), decodeBreakpoint(results["bkpt"]), decodeLaunch(record.text),
                decodeReportedFault(record.text), decodeSymbol(record.text).deviceFunction(),
                decodeValue(results["value"].text), decodeValueError(results["msg"].text),
                shortened(decodeType(results["type"].text).type));
        for (const auto& row : tableRows(results))
            discard(decodeKernel(row));
    }
}

void feedFrames(std::string_view bytes) {
    using namespace protocol;
    FrameReader reader;
    for (const auto piece : {bytes.substr(0, bytes.size() / 2), bytes.substr(bytes.size() / 2)}) {
        reader.feed(piece);
        for (auto next = reader.next(); next && *next; next = reader.next()) {
            const auto& payload = (*next)->payload;
            discard(decode<LaunchRequest>(payload), decode<ReplaceBreakpoints>(payload), decode<StoppedEvent>(payload),
                    frame(**next));
        }
    }
}

void feedElf(std::string_view bytes) {
    using namespace binary;
    discard(checkProgram(bytes), checkDump(bytes), readProgram(bytes, Detail::WithHostCode), cubinRepairs(bytes),
            dumpRepairs(bytes), programRepairs(bytes), variablesInProgram(bytes));
    const auto cubin = readElf(bytes);
    if (!cubin)
        return;
    discard(readCode(*cubin), launchersIn(*cubin), variablesIn(*cubin), toolkitOf(bytes));
    if (const auto counts = registerCounts(*cubin); !counts.empty())
        discard(ptxOf(*cubin, counts.begin()->first, 0), Inlines(*cubin).chainAt({counts.begin()->first, 0x80}, 0),
                RegisterMap(*cubin).intervalsIn(counts.begin()->first),
                probes::LoadedModule(*cubin).judge({counts.begin()->first, 0x200}, {}, "i"));
}

void feedFatBinary(std::string_view bytes) {
    for (const auto& images : binary::readFatBinaries(bytes)) {
        for (const auto& image : images) {
            const auto content = image.unpack();
            discard(image.assemblerOptions(), image.recordWith(content ? *content : ""));
        }
    }
}

/// The first line is a condition, and the rest a module of samples/big_grid.
void feedPtx(std::string_view bytes) {
    const std::string condition(bytes.substr(0, bytes.find('\n')));
    discard(probes::instrument(std::string(bytes.substr(condition.size())),
                               {{probes::ProbeId{1}, {"big_grid.cu", 22}, condition},
                                {probes::ProbeId{2}, {"big_grid.cu", 26}, "", probes::Capture{{"v"}, 64}}},
                               probes::Stores::Watched));
}

void feedCondition(std::string_view bytes) {
    discard(probes::literalsOf({.condition = std::string(bytes)}), parseBreakpoint(bytes), checkReadOnly(bytes),
            expandCoordinateMacros(bytes), splitCondition(bytes), expandArrayView(bytes), namesIn(bytes),
            subscriptedIn(bytes), membersIn(bytes));
}

void feedConfiguration(std::string_view bytes) {
    discard(client::parseLaunchJson(std::string(bytes), "/nowhere/.vscode/launch.json", "/nowhere/a.cu"),
            client::parseSettings(bytes));
}

} // namespace

const std::map<std::string_view, ParserFeed>& parsers() {
    static const std::map<std::string_view, ParserFeed> all{{"mi", feedMi},
                                                            {"protocol", feedFrames},
                                                            {"elf", feedElf},
                                                            {"fatbin", feedFatBinary},
                                                            {"ptx", feedPtx},
                                                            {"condition", feedCondition},
                                                            {"configuration", feedConfiguration}};
    return all;
}

} // namespace warpglass::test
