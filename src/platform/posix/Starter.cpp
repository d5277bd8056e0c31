#include "platform/Starter.h"

#include "base/Text.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace warpglass::platform {
namespace {

constexpr int cannotStart = 127;

/// The starter's file is a list of entries. Each is one of these letters, a text and a zero byte.
enum class Entry : char { Argument = 'a', SetVariable = 's', UnsetVariable = 'u', Input = 'i', Terminal = 't' };

/// Warpglass changes the first two for cuda-gdb, which sets the next two. A shell changes the others.
constexpr std::array alteredVariables{"SHELL",  "PATH", "LINES",  "COLUMNS", "_",   "SHLVL",
                                      "OLDPWD", "IFS",  "OPTIND", "PS1",     "PS2", "PS4"};

std::vector<std::pair<Entry, std::string>> entriesFor(const Launch& launch, const std::string& terminal) {
    std::vector<std::pair<Entry, std::string>> entries;
    for (const char* name : alteredVariables) {
        const char* value = std::getenv(name);
        entries.emplace_back(value != nullptr ? Entry::SetVariable : Entry::UnsetVariable,
                             value != nullptr ? concat(name, "=", value) : name);
    }
    // A shell may drop the variables whose names it cannot use, such as the functions that bash has exported.
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!isIdentifier(split(*variable, '=').front()))
            entries.emplace_back(Entry::SetVariable, *variable);
    }
    for (const auto& [name, value] : launch.env)
        entries.emplace_back(Entry::SetVariable, concat(name, "=", value));
    if (!terminal.empty())
        entries.emplace_back(Entry::Terminal, terminal);
    if (!launch.inputPath.empty())
        entries.emplace_back(Entry::Input, launch.inputPath);
    // The first is the file to execute, and the others are its `argv`.
    entries.emplace_back(Entry::Argument, launch.program);
    entries.emplace_back(Entry::Argument, launch.typedProgram.empty() ? launch.program : launch.typedProgram);
    for (const auto& argument : launch.args)
        entries.emplace_back(Entry::Argument, argument);
    return entries;
}

bool redirect(const std::string& path, int mode, std::initializer_list<int> streams) {
    const FileDescriptor file(::open(path.c_str(), mode | O_CLOEXEC));
    if (!file) {
        std::perror(path.c_str());
        return false;
    }
    for (const int stream : streams)
        ::dup2(file.number(), stream);
    return true;
}

int execute(std::vector<std::string> arguments) {
    closeLifeline();
    ::execv(arguments.front().c_str(), pointersTo(arguments).data() + 1);
    std::perror(arguments.front().c_str());
    return cannotStart;
}

/// Runs the program as a child. This process keeps the lifeline, so the program and its children die with the agent.
int executeAsChild(std::vector<std::string> arguments) {
    sigset_t all{};
    sigset_t before{};
    ::sigfillset(&all);
    ::sigprocmask(SIG_SETMASK, &all, &before);
    const auto child = ::fork();
    if (child == 0) {
        ::sigprocmask(SIG_SETMASK, &before, nullptr);
        return execute(std::move(arguments));
    }
    int status = 0;
    return child > 0 && ::waitpid(child, &status, 0) > 0 ? exitStatusOf(status) : cannotStart;
}

} // namespace

Result<std::vector<std::string>> starterCommand(const Launch& launch, const Path& folder, const std::string& terminal) {
    std::string content;
    for (const auto& [kind, text] : entriesFor(launch, terminal)) {
        if (const auto zero = text.find('\0'); zero != std::string::npos)
            return badInput(concat("An argument or a variable cannot hold a zero byte, and one follows \"",
                                   text.substr(0, zero), "\"."));
        content += static_cast<char>(kind) + text + '\0';
    }
    const auto file = folder / "start";
    WG_CHECK(writeFile(file, content));
    return std::vector<std::string>{ownExecutable(), startFlag, file};
}

int runStarter(const Path& file) {
    const auto content = readFile(file);
    std::vector<std::string> arguments;
    bool hasTerminal = false;
    for (const auto entry : split(content, '\0')) {
        if (entry.empty())
            continue;
        const std::string text(entry.substr(1));
        switch (Entry{entry.front()}) {
        case Entry::Argument:
            arguments.push_back(text);
            break;
        case Entry::SetVariable:
            if (const auto equals = text.find('='); equals != std::string::npos)
                ::setenv(text.substr(0, equals).c_str(), text.substr(equals + 1).c_str(), 1);
            break;
        case Entry::UnsetVariable:
            ::unsetenv(text.c_str());
            break;
        case Entry::Input:
            if (!redirect(text, O_RDONLY, {STDIN_FILENO}))
                return cannotStart;
            break;
        case Entry::Terminal:
            hasTerminal = true;
            if (!redirect(text, O_RDWR, {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}))
                return cannotStart;
            break;
        }
    }
    if (arguments.empty()) {
        std::fprintf(stderr, "warpglass-agent: %s names no program to start.\n", file.c_str());
        return cannotStart;
    }
    return hasTerminal ? executeAsChild(std::move(arguments)) : execute(std::move(arguments));
}

} // namespace warpglass::platform
