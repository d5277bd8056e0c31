#include "support/Environment.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <gtest/gtest.h>

namespace warpglass::test {
namespace {

struct Layer {
    QString uses;
    bool portable = false;
    bool mayUseQt = false;
};

/// The table in docs/architecture.md.
const std::map<QString, Layer> layers{
    {"src/core", {"core", true}},
    {"src/log", {"log", true}},
    {"src/protocol", {"protocol core", true}},
    {"src/binary", {"binary core", true}},
    {"src/gpu", {"gpu core", true}},
    {"src/explain", {"explain core binary gpu", true}},
    {"src/os", {"os core"}},
    {"src/probes", {"probes core os binary"}},
    {"src/mi", {"mi core"}},
    {"src/debugger", {"debugger core log os mi binary probes"}},
    {"src/session", {"session core log os binary gpu explain probes link debugger inject"}},
    {"src/inject", {"inject"}},
    {"src/link", {"link core os binary explain inject"}},
    {"src/agent", {"agent core log os protocol binary gpu explain probes debugger session kernels"}},
    {"src/client", {"client core log protocol binary gpu explain", true, true}},
    {"src/cli", {"cli core log protocol client", true, true}},
    {"ui", {"core log protocol client models widgets panels dialogs", true, true}},
};

QStringList violationsIn(const QString& path, const Layer& layer) {
    static const QRegularExpression includes(R"(#include ([<"])([^>"]+))");
    static const QRegularExpression posix(R"(^(unistd|fcntl|poll|termios|pwd|sys/.*)\.h$)");
    QStringList violations;
    for (const auto& match : includes.globalMatch(QString::fromUtf8(readFile(path)))) {
        const auto header = match.captured(2);
        const bool reachesOut = match.captured(1) == "\"" && header.contains('/') &&
                                !layer.uses.split(' ').contains(header.section('/', 0, 0));
        if (reachesOut || (layer.portable && header.contains(posix)) || (!layer.mayUseQt && header.startsWith('Q')))
            violations << path + " includes " + header;
    }
    return violations;
}

} // namespace

TEST(Layers, IncludeOnlyWhatTheirRowAllows) {
    QStringList violations;
    int files = 0;
    for (const auto& [folder, layer] : layers) {
        for (QDirIterator walk(folder, {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories); walk.hasNext();
             ++files)
            violations << violationsIn(walk.next(), layer);
    }
    EXPECT_GT(files, 100);
    EXPECT_EQ(violations.join('\n').toStdString(), "");
    for (const auto& folder : QDir("src").entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        EXPECT_TRUE(layers.contains("src/" + folder)) << folder.toStdString();
}

} // namespace warpglass::test
