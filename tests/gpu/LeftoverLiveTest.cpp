#include "gpu/Scenario.h"
#include "support/CliReport.h"
#include "support/StandIns.h"

#include <QDirIterator>

namespace warpglass::test {

TEST_F(LiveGpu, SessionLeavesOnlyCudaGdbsSharedFolder) {
    const auto folder = freshFolder();
    const ScopedVariable temporary("TMPDIR", folder);
    EXPECT_EQ(reportOf({"run", "--break", "saxpy", "--", builtSample("big_grid"), "1"})["stop"]["kernel"], "saxpy");
    QStringList left;
    for (QDirIterator walk(folder, QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot,
                           QDirIterator::Subdirectories);
         walk.hasNext();)
        left << QDir(folder).relativeFilePath(walk.next());
    EXPECT_EQ(left.join(' ').toStdString(), "cuda-dbg");
}

} // namespace warpglass::test
