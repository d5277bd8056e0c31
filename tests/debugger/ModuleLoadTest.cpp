#include "engine/QuietListener.h"
#include "engines/cudagdb/Debugger.h"
#include "engines/cudagdb/MiChannel.h"
#include "probing/ProbeRun.h"
#include "support/Environment.h"

#include <QFile>
#include <gmock/gmock.h>

namespace warpglass::test {

TEST(ModuleLoads, AddressBelongsToTheModuleThatTookAnothersPlace) {
    // In cuda-gdb's place: every address is in the folder's first file.
    const std::string script = R"sh(while read -r line && [ "${line#*-}" != gdb-exit ]; do
        set -- "$0"/*
        printf '~"fill() + 16 in section .text._Z4fillv of %s\\n"\n%s^done\n' "$1" "${line%%-*}"
    done)sh";
    const auto folder = freshFolder();
    platform::EventLoop loop;
    engine::QuietListener quiet;
    cudagdb::MiChannel channel(
        loop, required(platform::Process::start({.arguments = {"/bin/sh", "-c", script, folder.toStdString()}})),
        quiet);
    cudagdb::GdbModules modules(channel);
    const auto owner = [&] { return required(modules.fileAt(0x7ffddb7ae490, "fill()")).filename(); };

    const auto loaded = writeFile(folder + "/b", "");
    EXPECT_EQ(owner(), "b");
    writeFile(folder + "/a", "");
    EXPECT_EQ(owner(), "b") << "cuda-gdb was asked again about a module that is still loaded";
    QFile::remove(loaded);
    EXPECT_EQ(owner(), "a");
}

} // namespace warpglass::test
