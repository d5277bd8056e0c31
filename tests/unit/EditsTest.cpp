#include "client/session/BuildOutput.h"
#include "client/sources/Anchors.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

int followed(const QString& before, int line, const QString& after) {
    return client::followAnchor(after.split('|'), line, client::anchorAt(before.split('|'), line));
}

} // namespace

TEST(Anchors, FollowALineThroughEdits) {
    const QString text = "f() {|a = 1;|go();|}|g() {|b = 2;|go();|}";
    EXPECT_EQ(followed(text, 7, "// new||" + text), 9);
    EXPECT_EQ(followed(text, 7, "g() {|b = 2;|    go();|}|f() {|a = 1;|go();|}"), 3) << "a twin, moved and indented";
    EXPECT_EQ(followed(text, 6, "x|f() {|a = 1;|go();|}|g() {|b = 3;|go();|}"), 7) << "the line itself is edited";
    EXPECT_EQ(followed(text, 4, "x|y|" + text), 6) << "a brace";
    EXPECT_EQ(followed(text, 2, "all|of|it|is|new|}"), 2);
    EXPECT_EQ(client::followAnchor({"a"}, 5, "from no release"), 5);
}

TEST(BuildOutput, NamesThePlacesOfEachCompiler) {
    const auto lines = client::readBuildOutput("make[1]: Entering directory '/w/sub dir'\n"
                                               "k (2).cu(12): error: identifier \"x\" is undefined\r\n"
                                               "\x1b[01m../a.cpp:7:3:\x1b[m warning: unused\n"
                                               "C:/w/b.cu(3,9): error C2065: nope\n"
                                               "make: *** [Makefile:2: all] Error 1\n"
                                               "1 error detected in the compilation\n",
                                               "/w");
    std::vector<std::string> seen;
    for (const auto& line : lines)
        seen.push_back(QString("%1 %2 %3").arg(line.file).arg(line.line).arg(line.isError ? "!" : "").toStdString());
    EXPECT_THAT(seen,
                testing::ElementsAre(" 0 ", "/w/sub dir/k (2).cu 12 !", "/w/a.cpp 7 ", "C:/w/b.cu 3 !", " 0 ", " 0 "));
}

} // namespace warpglass::test
