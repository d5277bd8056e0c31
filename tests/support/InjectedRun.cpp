#include "support/InjectedRun.h"

#include "inject/TraceLog.h"
#include "support/Environment.h"

namespace warpglass::test {

InjectedRun::InjectedRun(std::string_view image, Way way) {
    const auto folder = freshFolder().toStdString();
    const auto library = link::installLibrary(folder, image);
    auto opened = link::LibraryLink::open(m_loop, folder);
    if (!library || !opened)
        throw std::runtime_error("the library cannot be installed");
    link = std::move(*opened);
    if (way == Way::Preloading)
        env = {{"LD_PRELOAD", *library}};
    else
        env = {{"CUDA_INJECTION64_PATH", *library},
               {inject::traceLogVariable, writeFile(freshFolder() + "/trace", "").toStdString()},
               {inject::cuptiVariable, qEnvironmentVariable("WARPGLASS_TEST_CUPTI", "libcupti.so").toStdString()}};
}

inject::Answer InjectedRun::answerTo(const inject::Message& question) {
    if (const auto* offer = std::get_if<inject::ModuleOffered>(&question); offer != nullptr && !m_replacement.empty())
        return *link->leaveReplacement(offer->number, m_replacement, "replacementMarker");
    // The kernel of stamp.cu takes three.
    return {.parameters = 3};
}

int InjectedRun::run(std::vector<std::string> arguments) {
    auto process = platform::Process::start({.arguments = std::move(arguments), .env = env});
    if (!process)
        throw std::runtime_error(process.error().message);
    const platform::Stream printed(m_loop, (*process)->output(), -1,
                                   [this](std::string_view bytes) { output += bytes; });
    waitUntil("the program to end", [&] {
        const bool hasEnded = (*process)->hasEnded() && printed.atEnd();
        m_loop.turn(std::chrono::milliseconds(1));
        while (link) {
            const auto message = link->receive(link::LibraryLink::Program::Running);
            if (!message)
                throw std::runtime_error(message.error().message);
            if (!*message)
                break;
            const auto& taken = messages.emplace_back(**message);
            ledger.take(taken);
            stacks.take(taken);
            if (isQuestion(taken) && atQuestion)
                atQuestion(taken);
            if (isQuestion(taken) && link)
                link->answer(answerTo(taken));
        }
        return hasEnded;
    });
    return (*process)->exitCode();
}

} // namespace warpglass::test
