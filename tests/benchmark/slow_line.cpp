// Runs a command behind a slow line: all that goes to it or comes from it is held back for a time.
// usage: slow-line MILLISECONDS COMMAND [ARGS...]

#include "platform/EventLoop.h"
#include "platform/Files.h"

#include <deque>
#include <unistd.h>

int main(int argc, char** argv) {
    using namespace warpglass;
    using Clock = std::chrono::steady_clock;
    using Line = std::deque<std::pair<Clock::time_point, std::string>>;
    if (argc < 3)
        return 2;
    const std::chrono::milliseconds delay(std::atoi(argv[1]));
    platform::Command command{{argv + 2, argv + argc}};
    command.arguments[0] = platform::findOnPath(command.arguments[0]).value_or(command.arguments[0]);
    const auto child = platform::Process::start(command);
    if (!child)
        return 1;

    platform::EventLoop loop;
    Line there;
    Line back;
    platform::Stream near(loop, STDIN_FILENO, STDOUT_FILENO,
                          [&](std::string_view bytes) { there.emplace_back(Clock::now() + delay, bytes); });
    platform::Stream far(loop, (*child)->output(), (*child)->input(),
                         [&](std::string_view bytes) { back.emplace_back(Clock::now() + delay, bytes); });
    while (!near.atEnd() && !far.atEnd()) {
        loop.turn(std::chrono::milliseconds(there.empty() && back.empty() ? 100 : 1));
        for (auto [line, stream] : {std::pair(&there, &far), {&back, &near}}) {
            for (; !line->empty() && line->front().first <= Clock::now(); line->pop_front())
                stream->write(line->front().second);
        }
    }
    (*child)->interrupt();
    return (*child)->waitForEnd(std::chrono::seconds(5)) ? 0 : 1;
}
