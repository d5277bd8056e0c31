#pragma once

#include "link/HostStacks.h"
#include "link/Ledger.h"
#include "link/LibraryLink.h"
#include "platform/Process.h"

namespace warpglass::test {

/// Runs a program with the injected library and no debugger, and plays the agent's part.
class InjectedRun {
public:
    enum class Way { Preloading, Callbacks };

    /// `image` is the library.
    InjectedRun(std::string_view image, Way way = Way::Preloading);

    /// Gives the program's exit status once it has ended.
    int run(std::vector<std::string> arguments);
    /// Has the answer to each offer of a module be this image, which has a variable `replacementMarker`.
    void replaceModulesWith(std::string image) { m_replacement = std::move(image); }

    template <typename Kind>
    std::vector<Kind> all() const {
        std::vector<Kind> found;
        for (const auto& message : messages) {
            if (const auto* each = std::get_if<Kind>(&message))
                found.push_back(*each);
        }
        return found;
    }

private:
    inject::Answer answerTo(const inject::Message& question);

    platform::EventLoop m_loop;
    std::string m_replacement;

public:
    std::map<std::string, std::string> env;
    std::unique_ptr<link::LibraryLink> link;
    /// Called before each question is answered. It may destroy the link.
    std::function<void(const inject::Message&)> atQuestion;
    std::vector<inject::Message> messages;
    link::Ledger ledger;
    link::HostStacks stacks;
    std::string output;
};

} // namespace warpglass::test
