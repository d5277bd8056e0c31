#include "base/SourcePath.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/CliReport.h"
#include "support/Tour.h"

#include <QDir>

namespace warpglass::test {

TEST(BreakpointPlace, IsReadAsOtherToolsWriteIt) {
    for (const char* place : {"my (2)/b.cu:9", "my (2)/b.cu:9:5", "my (2)/b.cu:9:5:", "my (2)/b.cu : 9",
                              "my (2)/b.cu(9)", "my (2)/b.cu(9,5):", "my (2)/b.cu#L9", "'my (2)/b.cu':9",
                              "\"my (2)/b.cu:9\"", "File \"my (2)/b.cu\", line 9"}) {
        const auto breakpoint = parseBreakpoint(concat(place, " if f(1)"));
        ASSERT_TRUE(breakpoint) << place;
        EXPECT_EQ(std::tie(breakpoint->file, breakpoint->line, breakpoint->condition),
                  std::tuple("my (2)/b.cu", 9, "f(1)"))
            << place;
    }
    EXPECT_EQ(parseBreakpoint("C:\\x\\b.cu(9)")->file, "C:\\x\\b.cu");
    EXPECT_EQ(parseBreakpoint(uriOfPath("/a b/é%.cu") + ":9")->file, "/a b/é%.cu");
    EXPECT_EQ(parseBreakpoint("scale<4>(float*, int)")->kind, BreakpointKind::Function);
    for (const char* bad : {"b.cu()", "b.cu(0)", "b.cu:0:5", "b.cu#L"})
        EXPECT_FALSE(parseBreakpoint(bad)) << bad;
}

TEST(BreakpointPlace, BindsByAnyPathToTheFile) {
    const auto folder = freshFolder();
    ASSERT_TRUE(QFile::link(qt(projectFile("tests/programs")), folder + "/link"));
    ASSERT_TRUE(QFile::link(qt(projectFile("tests/programs/host_tour.cpp")), folder + "/alias.cpp"));
    for (const char* file : {"link/host_tour.cpp", "alias.cpp", ".\\link\\host_tour.cpp",
                             "link/../programs/host_tour.cpp", ".\\host_tour.cpp", "programs\\host_tour.cpp",
                             "tests//programs/host_tour.cpp", "C:\\copy\\Host_Tour.cpp", "~/alias.cpp"}) {
        const auto output =
            outputOf("env", {"-C", folder, "HOME=" + folder, productProgram("warpglass-cli"), "run", "--json",
                             "--cuda-gdb", qt(cudagdb::findCudaGdbs(cudaGdbUnderTest())->front().native()), "--break",
                             qt(concat(file, ":", tourLine("loop"))), "--", qt(testProgram("host_tour"))});
        EXPECT_EQ(json::parse(output.toStdString())["stop"]["line"], tourLine("loop")) << file;
    }
}

TEST(BreakpointPlace, ThroughALinkBindsInALibraryThatLoadsLater) {
    const auto folder = freshFolder();
    const auto source = writeFile(folder + "/real/twice.c", "int twice(int number) {\n    return 2 * number;\n}\n");
    outputOf("cc", {"-g", "-shared", "-fPIC", source, "-o", folder + "/twice.so"});
    ASSERT_TRUE(QFile::link(folder + "/real", folder + "/link"));
    const auto relative = QDir::current().relativeFilePath(folder + "/link/twice.c:2").toStdString();
    const auto report = reportOf(
        {"run", "--break", relative, "--", testProgram("host_tour"), "load", folder.toStdString() + "/twice.so"});
    EXPECT_EQ(report["stop"]["file"], "twice.c");
}

} // namespace warpglass::test
