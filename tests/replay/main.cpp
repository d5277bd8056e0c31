// Stands in for cuda-gdb, answering from traffic that was recorded on a GPU. WARPGLASS_REPLAY names the recording.
//
// Commands that move the program must come in the recorded order. Between two of those, any recorded command may be
// asked in any order, and is answered as it was in the same focus. Any setting is taken; the rest get an error.
#include "core/Base64.h"
#include "core/Text.h"
#include "mi/Parser.h"
#include "os/Files.h"
#include "os/Process.h"
#include "os/TemporaryFolder.h"
#include "os/Unpack.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace {

using namespace warpglass;

struct Exchange {
    std::string command;
    std::string context;
    std::vector<std::string> lines; ///< Its reply, with no token, among what came before and after.
    std::string file;               ///< What a `dump` wrote.
    bool moves = false;
    bool used = false;
};

/// What the answer to a command depends on, followed through the traffic.
class Context {
public:
    void follow(const Exchange& exchange) {
        if (exchange.command.starts_with("-var-create"))
            m_object = exchange.command;
        if (exchange.command.starts_with("-stack-select-frame"))
            m_frame = exchange.command.substr(exchange.command.find(' ') + 1);
        for (const auto& line : exchange.lines) {
            const bool switched = line.starts_with("^done") && (exchange.command.starts_with("-cuda-focus-switch") ||
                                                                exchange.command.starts_with("-thread-select"));
            if (switched || line.starts_with("*stopped")) {
                m_thread = between(line, "CudaFocus={", "}").value_or(between(line, "thread-id=\"", "\"").value_or(""));
                m_frame = "0";
            }
        }
    }

    std::string keyFor(std::string_view command) const {
        if (command.starts_with("-var-list-children"))
            return concat(m_thread, m_frame, m_object);
        for (const auto* reading : {"-data-", "-var-create", "-stack-list", "-stack-info", "-cuda-focus-query"}) {
            if (command.starts_with(reading))
                return m_thread + m_frame;
        }
        return {};
    }

private:
    std::string m_thread;
    std::string m_frame;
    std::string m_object;
};

class Silent final : public Supervisor {
    void report(const Progress& /*progress*/) override {}
    bool isCancelled() override { return false; }
    bool isAbandoned() override { return false; }
};

std::optional<std::string_view> dumpPath(std::string_view command) {
    const auto path = between(command, "\"dump binary memory ", " ");
    return path ? path : between(command, "\"dump binary value ", " ");
}

/// Splits off the token, and drops what differs from one machine or run to the next.
std::pair<std::string, std::string> normalised(std::string_view line) {
    const auto token = line.substr(0, line.find_first_not_of("0123456789"));
    std::string command(line.substr(token.size()));
    for (const auto* varying : {"-gdb-set exec-wrapper", "-inferior-tty-set", "-interpreter-exec console \"mem ",
                                "-interpreter-exec console \"restore "}) {
        if (command.starts_with(varying))
            command = varying;
    }
    if (const auto path = between(command, "--source \"", "\""); path && contains(*path, "/"))
        command.erase(command.find(*path), path->rfind('/') + 1);
    if (const auto path = dumpPath(command))
        command.erase(command.find(*path), path->size());
    return {std::string(token), command};
}

std::vector<Exchange> parse(std::istream& recording) {
    std::vector<Exchange> exchanges;
    std::size_t answered = 0;
    std::size_t mover = 0;
    bool running = false;
    for (std::string entry; std::getline(recording, entry);) {
        const auto text = std::string_view(entry).substr(entry.find(' ') + 1);
        const auto line = text.substr(2);
        if (text.starts_with('>')) {
            exchanges.push_back({.command = normalised(line).second});
            continue;
        }
        if (text.starts_with('f')) {
            const auto dumps = [](const Exchange& each) { return dumpPath(each.command).has_value(); };
            std::find_if(exchanges.rbegin(), exchanges.rend(), dumps)->file = fromBase64(line).value();
            continue;
        }
        const auto record = mi::parseLine(line);
        const bool isReply = record.kind == mi::RecordKind::Result;
        // What the running program causes belongs to the command that moved it, whatever was being asked just then.
        const bool unasked = answered == exchanges.size() || record.kind == mi::RecordKind::Exec ||
                             record.kind == mi::RecordKind::Notify || record.text.starts_with("[Launch");
        const auto index = running && unasked ? mover : std::min(answered, exchanges.size() - 1);
        auto& owner = exchanges.at(index);
        owner.lines.emplace_back(isReply ? line.substr(line.find('^')) : line);
        owner.moves = owner.moves || owner.command.starts_with("-exec-") || (isReply && record.text == "running");
        answered += isReply ? 1 : 0;
        if (owner.moves && isReply) {
            mover = index;
            running = true;
        }
        running = running && !line.starts_with("*stopped");
    }
    Context context;
    for (auto& exchange : exchanges) {
        exchange.context = context.keyFor(exchange.command);
        context.follow(exchange);
    }
    return exchanges;
}

/// A recording may hold several runs of cuda-gdb. The file that WARPGLASS_REPLAY_RUNS names counts those played.
std::string ownRun(const std::string& recording) {
    std::vector<std::string> runs;
    for (const auto line : split(trim(recording), '\n')) {
        if (runs.empty() || line.substr(line.find(' ')).starts_with(" > 1-"))
            runs.emplace_back();
        runs.back() += concat(line, "\n");
    }
    const auto counter = os::environmentValue("WARPGLASS_REPLAY_RUNS");
    const auto played = os::readFile(counter).size();
    std::ofstream(counter, std::ios::app) << '.';
    return runs.at(played % runs.size());
}

Result<std::vector<Exchange>> load(const std::string& path) {
    Silent silent;
    WG_TRY(scratch, os::TemporaryFolder::create());
    WG_TRY(packed, os::MappedFile::open(path, "recording"));
    WG_CHECK(os::unpack(packed->bytes(), scratch->path() / "recording", silent));
    std::istringstream recording(ownRun(os::readFile(scratch->path() / "recording")));
    return parse(recording);
}

/// cuda-gdb's copies of the modules are not in a recording. WARPGLASS_REPLAY_MODULE names a cubin to stand for them.
std::string withModule(const std::string& line) {
    const auto module = os::environmentValue("WARPGLASS_REPLAY_MODULE");
    const auto path = between(line, " of /tmp/", "\\n");
    return path && !module.empty() ? replaceAll(line, concat("/tmp/", *path), module) : line;
}

Exchange* find(std::vector<Exchange>& exchanges, std::size_t& start, const std::string& command,
               const std::string& key) {
    Exchange* repeated = nullptr;
    // This is asked while the program runs, so it comes before or after an interrupt as the timing has it.
    if (const auto any = std::ranges::find(exchanges, command, &Exchange::command);
        any != exchanges.end() && contains(command, "info symbol"))
        repeated = &*any;
    for (auto index = start; index < exchanges.size(); ++index) {
        auto& exchange = exchanges[index];
        const bool matches = exchange.command == command && exchange.context == key;
        if (matches && exchange.moves)
            start = index + 1;
        if (matches && !exchange.used)
            return &exchange;
        if (exchange.moves)
            break;
        repeated = matches ? &exchange : repeated;
    }
    return repeated;
}

} // namespace

int main() {
    auto exchanges = load(os::environmentValue("WARPGLASS_REPLAY"));
    if (!exchanges) {
        std::cout << exchanges.error().message << std::endl;
        return 1;
    }
    Context context;
    std::size_t start = 0;
    for (std::string line; std::getline(std::cin, line);) {
        const auto [token, command] = normalised(line);
        if (command == "-gdb-exit")
            break;
        Exchange* exchange = find(*exchanges, start, command, context.keyFor(command));
        if (exchange == nullptr) {
            const auto refusal = "^error,msg=" + mi::quote("Not in the recording: " + command);
            std::cout << token << (command.starts_with("-gdb-set ") ? "^done" : refusal) << std::endl;
            continue;
        }
        if (const auto path = dumpPath(line))
            std::ofstream(std::string(*path), std::ios::binary) << exchange->file;
        for (const auto& recorded : exchange->lines) {
            const auto answer = withModule(recorded);
            if (answer.starts_with('^'))
                std::cout << token << answer << '\n';
            else if (!exchange->used || contains(command, "info symbol"))
                std::cout << answer << '\n';
        }
        std::cout.flush();
        exchange->used = true;
        context.follow(*exchange);
    }
    return 0;
}
