// Keeps the preloaded library in the program that is being debugged, and out of every other process.
#include "inject/AgentLink.h"
#include "inject/CallStacks.h"
#include "inject/Driver.h"

#include <dlfcn.h>
#include <unistd.h>

namespace warpglass::inject {
namespace {

constexpr std::string_view preloadVariable = "LD_PRELOAD=";

/// The process into which the library was preloaded.
constinit pid_t preloadedProcess = 0;

/// The agent puts the library first in the variable. The program and its children see it as the user has set it.
/// This does not call `unsetenv`, as a shell has one of its own that does not work yet.
bool removeFromEnvironment() {
    const auto ours = std::string(preloadVariable) + ownPath();
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (!text.starts_with(ours))
            continue;
        if (text.size() > ours.size())
            *entry = (new std::string(std::string(preloadVariable) += text.substr(ours.size() + 1)))->data();
        else
            for (; *entry != nullptr; ++entry)
                entry[0] = entry[1];
        return true;
    }
    return false;
}

[[gnu::constructor]] void enterProgram() {
    if (!removeFromEnvironment())
        return;
    preloadedProcess = ::getpid();
    connect();
}

/// A program that becomes another, as a script's interpreter or `env` does, takes the library along.
template <SymbolName Name>
int execute(const char* program, char* const* arguments, char* const* environment) {
    const auto real = reinterpret_cast<decltype(&execve)>(realDlsym()(RTLD_NEXT, Name.text.data()));
    if (::getpid() != preloadedProcess)
        return real(program, arguments, environment);
    auto preload = std::string(preloadVariable) + ownPath();
    std::vector<char*> changed;
    for (; environment != nullptr && *environment != nullptr; ++environment) {
        if (const std::string_view text = *environment; text.starts_with(preloadVariable))
            (preload += ':') += text.substr(preloadVariable.size());
        else
            changed.push_back(*environment);
    }
    changed.insert(changed.end(), {preload.data(), nullptr});
    return real(program, arguments, changed.data());
}

} // namespace
} // namespace warpglass::inject

using namespace warpglass::inject;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming): the names are given.
#pragma GCC visibility push(default)
extern "C" {

int execve(const char* path, char* const arguments[], char* const environment[]) noexcept {
    return execute<"execve">(path, arguments, environment);
}

int execv(const char* path, char* const arguments[]) noexcept {
    return execute<"execve">(path, arguments, environ);
}

int execvpe(const char* name, char* const arguments[], char* const environment[]) noexcept {
    return execute<"execvpe">(name, arguments, environment);
}

int execvp(const char* name, char* const arguments[]) noexcept {
    return execute<"execvpe">(name, arguments, environ);
}

/// A child is not debugged, which explains a breakpoint that only the child comes to.
pid_t fork() noexcept {
    const pid_t child = reinterpret_cast<decltype(&fork)>(realDlsym()(RTLD_NEXT, "fork"))();
    if (child > 0 && channel() != nullptr)
        tell(Forked{child, callers()});
    return child;
}

/// AddressSanitizer's runtime otherwise ends a program in which it is not the first library.
const char* __asan_default_options() {
    return "verify_asan_link_order=0";
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
