#include "debugger/Debugger.h"
#include "debugger/MiChannel.h"
#include "debugger/Toolkit.h"
#include "os/TemporaryFolder.h"
#include "os/Terminal.h"
#include "probing/ProbeRun.h"
#include "session/QuietListener.h"
#include "support/Environment.h"

#include <QFile>
#include <gmock/gmock.h>

namespace warpglass::test {

TEST(ModuleLoads, SwapsAnImageAndLeavesTheCallAsItWas) {
    os::EventLoop loop;
    session::QuietListener quiet;
    std::string output;
    const auto scratch = required(os::TemporaryFolder::create());
    const auto terminal =
        required(os::Terminal::open(loop, os::Terminal::Echo::Off, [&](std::string_view text) { output += text; }));
    const auto debugger =
        required(debugger::Debugger::start(loop, quiet,
                                           {required(debugger::findCudaGdbs(cudaGdbUnderTest())).front(),
                                            scratch->path(),
                                            {testProgram("module_loader")}}));
    const auto next = [&]() -> std::optional<debugger::Halt> {
        for (; !debugger->loss(); loop.turn(std::chrono::milliseconds(5))) {
            const auto event = debugger->takeEvent().value_or(debugger::Remark{});
            if (const auto* halt = std::get_if<debugger::Halt>(&event))
                return *halt;
            if (std::holds_alternative<debugger::Exited>(event))
                break;
        }
        return std::nullopt;
    };
    auto& loads = debugger->loads();
    required(loads.watch());
    required(debugger->run(terminal->path()));

    const auto first = next().value();
    ASSERT_TRUE(loads.isLoad(first));
    EXPECT_EQ(required(loads.finishSwap(first)), std::nullopt);
    auto image = required(loads.offered()).value().loaded;
    ASSERT_EQ(image.substr(16, 3), "own");
    required(loads.beginSwap(first, image.replace(16, 4, "ours")));
    required(debugger->resume());
    EXPECT_GT(required(loads.finishSwap(next().value())), 0U);
    required(debugger->resume());

    ASSERT_TRUE(loads.isLoad(next().value()));
    EXPECT_FALSE(required(loads.offered()));
    required(debugger->resume());
    EXPECT_FALSE(next());
    terminal->drain();
    EXPECT_THAT(output, testing::MatchesRegex("(1 ours 3 4 5 6 7\r?\n){2}"));
}

TEST(ModuleLoads, AddressBelongsToTheModuleThatTookAnothersPlace) {
    // In cuda-gdb's place: every address is in the folder's first file.
    const std::string script = R"sh(while read -r line && [ "${line#*-}" != gdb-exit ]; do
        set -- "$0"/*
        printf '~"fill() + 16 in section .text._Z4fillv of %s\\n"\n%s^done\n' "$1" "${line%%-*}"
    done)sh";
    const auto folder = freshFolder();
    os::EventLoop loop;
    session::QuietListener quiet;
    debugger::MiChannel channel(
        loop, required(os::Process::start({.arguments = {"/bin/sh", "-c", script, folder.toStdString()}})), quiet);
    debugger::Modules modules(channel);
    const auto owner = [&] { return required(modules.fileAt(0x7ffddb7ae490, "fill()")).filename(); };

    const auto loaded = writeFile(folder + "/b", "");
    EXPECT_EQ(owner(), "b");
    writeFile(folder + "/a", "");
    EXPECT_EQ(owner(), "b") << "cuda-gdb was asked again about a module that is still loaded";
    QFile::remove(loaded);
    EXPECT_EQ(owner(), "a");
}

} // namespace warpglass::test
