#include "record/RecordingFile.h"

#include "base/Text.h"
#include "client/files/Locations.h"
#include "playback/Trace.h"
#include "probing/ProbeRun.h"
#include "support/CliReport.h"
#include "support/StandIns.h"

#include <QDirIterator>

namespace warpglass::test {

using testing::HasSubstr;

TEST(RecordingFile, OpensWithNoToolkitAndShowsItsOwnSource) {
    auto recording = required(record::loadRecording(sampleRecording()));
    const auto original = recording.sources.at(0).file;
    const auto edited = writeFile(freshFolder() + "/masked_softmax_nan.cu", QByteArray(40, '\n')).toStdString();
    recording.sources.at(0).file = edited;
    recording.pieces.at(0) =
        replaceAll(recording.pieces.at(0), concat("\"", original, "\""), concat("\"", edited, "\""));
    const auto file = freshFolder().toStdString() + "/größe 1.wgrec";
    ASSERT_TRUE(record::saveRecording(recording, file));

    const ScopedVariable path("PATH", "/nowhere");
    const auto result = runCli({"replay", file, "--cuda-gdb", "/nowhere", "--step", "-1", "--watch", "kEach"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("sum += __shfl_xor_sync(~0u, sum, d)"));
    EXPECT_THAT(result.output, testing::ContainsRegex("kEach.*\n.* 8"));

    // A window may be showing the copy of the source, so a second replay must leave it alone.
    const auto copy = QDirIterator(client::cacheFolder() + "/recorded", {"masked_softmax_nan.cu"}, QDir::Files,
                                   QDirIterator::Subdirectories)
                          .nextFileInfo();
    const auto written = copy.lastModified();
    ASSERT_TRUE(written.isValid());
    EXPECT_EQ(runCli({"replay", file}).status, 0);
    EXPECT_EQ(QFileInfo(copy.filePath()).lastModified(), written);
}

TEST(RecordingFile, BreakpointCountsFromTheStartAndSaysWhyItMisses) {
    const auto report = reportOf(
        {"replay", sampleRecording(), "--break", "masked_softmax_nan.cu:14 if isnan(sum)", "--watch", "own_max"});
    EXPECT_EQ(report["stop"]["thread"], json({5, 0, 0}));
    EXPECT_EQ(report["values"]["own_max"][0]["value"], "-inf");
    const auto missed = reportOf({"replay", sampleRecording(), "--break", "masked_softmax_nan.cu:14 if sum < 0"});
    EXPECT_TRUE(missed["stop"].is_null());
    EXPECT_THAT(codesIn(missed), testing::ElementsAre("condition-never-true"));
    EXPECT_EQ(reportOf({"replay", sampleRecording(), "--step", "-999"})["stop"]["line"], 10);
    EXPECT_THAT(runCli({"replay", sampleRecording(), "--break", "masked_softmax_nan.cu:14", "--skip", "1"}).errors,
                HasSubstr("no further hit"));
}

TEST(RecordingFile, PassesOfAnUnknownNameSayWhyTheyHaveNoValues) {
    Driver driver;
    driver.launch(protocol::LaunchRequest{.recording = sampleRecording()});
    const auto history = driver.snapshot({.history = {{"nosuch", "masked_softmax_nan.cu", 13}}}).history.value();
    EXPECT_TRUE(history.rows.empty());
    EXPECT_THAT(history.problem, HasSubstr("nosuch"));
}

TEST(RunWithNoKernel, IsEndedIfItCannotBePaused) {
    const auto result = runCli({"record", "--pause-after", "0.1", "--", "/bin/sleep", "1000"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("could not be paused"));
}

TEST(RunWithNoKernel, PassesNoCheckAndSavesNoRecording) {
    const auto checked = runCli({"diagnose", "--fail", "--", "/bin/true"});
    EXPECT_EQ(checked.status, 1);
    EXPECT_THAT(checked.output, HasSubstr("Nothing was checked, because no kernel was launched."));
    EXPECT_EQ(runCli({"diagnose", "--", "/bin/true"}).status, 0);

    const auto recorded =
        runCli({"record", "--break", "a.cu:1", "--out", freshFolder().toStdString() + "/a.wgrec", "--", "/bin/true"});
    EXPECT_THAT(recorded.output, HasSubstr("the program loaded no device code"));
    EXPECT_THAT(recorded.errors, HasSubstr("a.wgrec was not written"));
}

TEST(RecordingFile, CutDamagedOrLaterFileIsRefusedWithItsCause) {
    const auto good = readFile(QString::fromStdString(sampleRecording()));
    const auto withByte = [&](qsizetype at, char byte) { return QByteArray(good).replace(at, 1, &byte, 1); };
    const std::vector<std::pair<QByteArray, const char*>> cases{
        {"", "is empty"},
        {"int main() {}", "is not a Warpglass recording"},
        {good.left(12), "is cut short"},
        {good.left(2000), "is cut short"},
        {good.chopped(1), "is cut short"},
        {good + '\n', "is damaged"},
        {withByte(good.size() - 2, static_cast<char>(~good.at(good.size() - 2))), "does not match its checksum"},
        {withByte(10, 2), "has format 2, and this Warpglass reads format 1. Open it with a later release"},
        {QByteArray(good).replace("\r\n", "\n"), "has had its line ends changed"}};
    for (const auto& [bytes, cause] : cases) {
        const auto result = runCli({"replay", writeFile(freshFolder() + "/a.wgrec", bytes).toStdString()});
        EXPECT_EQ(result.status, 2) << cause;
        EXPECT_THAT(result.errors, HasSubstr(cause));
    }
}

TEST(RecordingFile, PartsThatDoNotFitTogetherAreRefused) {
    using record::Recording;
    const std::vector<std::function<void(Recording&)>> damages{
        [](Recording& each) { each.log.resize(each.log.size() - 1); },
        [](Recording& each) { each.segments.pop_back(); },
        [](Recording& each) { each.segments.front().items.front().at += 1; },
        [](Recording& each) { each.segments.front().items.back().guardRow = 5000; },
        [](Recording& each) { each.launch.blockDim.x = 31; },
        [](Recording& each) { each.stop.moment = Moment{~0ULL}; }};
    for (const auto& damage : damages) {
        auto recording = required(record::loadRecording(sampleRecording()));
        damage(recording);
        const auto trace = playback::Trace::open(std::move(recording));
        ASSERT_FALSE(trace);
        EXPECT_THAT(trace.error().message, HasSubstr("is damaged"));
    }
}

TEST(RecordingFile, SaveThatFailsLeavesNothingBehind) {
    const auto recording = required(record::loadRecording(sampleRecording()));
    const auto folder = freshFolder();
    QDir(folder).mkdir("taken.wgrec");
    EXPECT_FALSE(record::saveRecording(recording, folder.toStdString() + "/taken.wgrec"));
    EXPECT_FALSE(record::saveRecording(recording, folder.toStdString() + "/missing/a.wgrec"));
    EXPECT_EQ(QDir(folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList{"taken.wgrec"});
}

} // namespace warpglass::test
