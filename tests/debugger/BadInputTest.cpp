#include "client/Strings.h"
#include "client/settings/Settings.h"
#include "support/Driver.h"

#include <QDir>
#include <QProcess>
#include <csignal>
#include <gmock/gmock.h>
#include <random>
#include <sys/resource.h>

namespace warpglass::test {
namespace {

std::string packedAs(const QByteArray& bytes) {
    const auto path = writeFile(freshFolder() + "/dump", bytes);
    QProcess::execute("gzip", {"-1", path});
    return path.toStdString() + ".gz";
}

/// Cut short, or with some bytes changed.
QByteArray damaged(QByteArray bytes, std::mt19937& random) {
    const auto anywhere = [&] { return static_cast<qsizetype>(random() % static_cast<unsigned>(bytes.size())); };
    if (random() % 4 == 0)
        return bytes.left(anywhere());
    for (int count = 0; count < 200; ++count)
        bytes[count % 2 == 0 ? anywhere() : bytes.size() - 1 - anywhere() % 4096] = static_cast<char>(random());
    return bytes;
}

} // namespace

TEST(BadInput, PackedDumpIsRefusedByItsFirstBytes) {
    const auto claiming = [](std::uint64_t size) {
        return unpackedDump("cut_pointer").replace(40, 8, QByteArray(reinterpret_cast<const char*>(&size), 8));
    };
    Driver driver;
    driver.openDump(packedAs(claiming(std::uint64_t{513} << 30U)));
    EXPECT_THAT(driver.takeRefusal(), testing::HasSubstr("dump.gz unpacks to over 512 GiB"));
    // Were it read to its end, it would be called cut short.
    const auto zeros = qt(packedAs(QByteArray(20'000'000, '\0')));
    driver.openDump(writeFile(zeros, readFile(zeros).chopped(100)).toStdString());
    EXPECT_THAT(driver.takeRefusal(), testing::HasSubstr("dump.gz is not a GPU core dump"));
}

TEST(BadInput, DamagedDumpOpensOrIsRefusedByName) {
    std::mt19937 random(qEnvironmentVariable("WARPGLASS_SEED", "1").toUInt());
    const auto whole = unpackedDump("cut_pointer");
    for (int round = 0; round < 16; ++round) {
        const auto path = writeFile(freshFolder() + "/broken.nvcudmp", damaged(whole, random)).toStdString();
        const auto result = runCli({"core", path});
        EXPECT_THAT(result.status, testing::AnyOf(0, 1, 2)) << round;
        EXPECT_THAT(result.status == 0 ? result.output : result.errors,
                    testing::HasSubstr(result.status == 0 ? "thread" : path))
            << round;
    }
}

TEST(BadInput, DamagedProgramIsExaminedOrRefusedByName) {
    std::mt19937 random(qEnvironmentVariable("WARPGLASS_SEED", "1").toUInt());
    const auto whole = readFile(qt(builtSample("cut_pointer")));
    for (int round = 0; round < 16; ++round) {
        const auto path = writeFile(freshFolder() + "/broken", damaged(whole, random));
        QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        const auto result = runCli({"doctor", path.toStdString()});
        EXPECT_THAT(result.status, testing::AnyOf(0, 2)) << round;
        EXPECT_THAT(result.output + result.errors, testing::HasSubstr("broken")) << round;
    }
}

TEST(BadInput, FullDiskKeepsTheEarlierSettings) {
    const auto folder = freshFolder();
    client::SettingsFile file(folder + "/settings.json");
    const client::Settings earlier{.sourceFolders = {"/kept"}};
    ASSERT_TRUE(file.save(earlier));
    // Writing fails past this size, as on a disk that has filled up.
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    const auto saved = file.saveChanges(earlier, {.sourceFolders = {"/new"}});
    setrlimit(RLIMIT_FSIZE, &usual);

    ASSERT_FALSE(saved);
    EXPECT_THAT(saved.error().message, testing::HasSubstr("settings.json: File too large"));
    EXPECT_EQ(file.load().settings, earlier);
    EXPECT_EQ(QDir(folder).entryList(QDir::Files | QDir::Hidden), QStringList{"settings.json"});
}

} // namespace warpglass::test
