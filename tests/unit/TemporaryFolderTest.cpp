#include "platform/TemporaryFolder.h"
#include "support/Environment.h"
#include "support/TemporaryFolders.h"

#include <QDir>
#include <csignal>
#include <gmock/gmock.h>
#include <random>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace warpglass::test {
namespace {

/// A process that makes, fills and removes folders until it is killed. It gives up when it loses one.
pid_t startFolderUser() {
    const auto id = fork();
    while (id == 0) {
        const auto folder = platform::TemporaryFolder::create();
        for (const auto* name : {"a", "b", "c", "d"}) {
            if (!folder || !platform::writeFile((*folder)->path() / name, ""))
                _exit(1);
        }
    }
    return id;
}

} // namespace

TEST(TemporaryFolder, SweepSparesThoseInUseAndTakesAllThatAKillLeaves) {
    std::mt19937 random(qEnvironmentVariable("WARPGLASS_SEED", "1").toUInt());
    for (int round = 0; round < 200; ++round) {
        const auto user = startFolderUser();
        ASSERT_GT(user, 0);
        for (auto sweeps = random() % 50; sweeps > 0; --sweeps)
            platform::TemporaryFolder::sweep();
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 1000));
        kill(user, SIGKILL);
        int status = 0;
        waitpid(user, &status, 0);
        ASSERT_TRUE(WIFSIGNALED(status)) << "a folder in use was lost, in round " << round;
        platform::TemporaryFolder::sweep();
        ASSERT_EQ(temporaryFolders().join(' ').toStdString(), "") << "in round " << round;
    }
}

// A child has copies of its parent's descriptors until its `exec` has finished, which a slow disk can delay.
TEST(TemporaryFolder, SweepTakesTheFolderOfAKilledProcessWhoseChildIsStillStarting) {
    auto gate = platform::openPipe();
    ASSERT_TRUE(gate);
    const auto owner = fork();
    ASSERT_GE(owner, 0);
    if (owner == 0) {
        gate->writeEnd = {};
        const auto folder = platform::TemporaryFolder::create();
        const auto child = fork();
        if (child > 0)
            kill(getpid(), SIGKILL);
        // The child lives until this test closes the gate.
        char unused = 0;
        _exit(child == 0 && read(gate->readEnd.number(), &unused, 1) == 0 ? 0 : 1);
    }
    int status = 0;
    waitpid(owner, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));
    ASSERT_EQ(temporaryFolders().size(), 1);

    platform::TemporaryFolder::sweep();
    EXPECT_EQ(temporaryFolders().join(' ').toStdString(), "");
}

TEST(TemporaryFolder, SweepSparesTheUsersFoldersOfLikeNames) {
    const auto temporary = QDir::temp();
    for (const auto* name : {"warpglass-output", "warpglass-results", "warpglass-source"})
        temporary.mkdir(name, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    writeFile(temporary.filePath("warpglass-source/main.cu"), "");
    platform::TemporaryFolder::sweep();
    for (const auto* name : {"warpglass-output", "warpglass-results", "warpglass-source/main.cu"})
        EXPECT_TRUE(temporary.exists(name)) << name;
    for (const auto* name : {"warpglass-output", "warpglass-results", "warpglass-source"})
        QDir(temporary.filePath(name)).removeRecursively();
}

} // namespace warpglass::test
