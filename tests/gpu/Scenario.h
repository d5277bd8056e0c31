#pragma once

#include "client/Strings.h"
#include "support/Environment.h"
#include "support/StandIns.h"

#include <QFile>
#include <gmock/gmock.h>

namespace warpglass::test {

/// Marks a GPU test as skipped, or with WARPGLASS_REQUIRE_GPU=1 as failed. The caller is then to return.
inline void skipForWantOf(const char* need) {
    if (qEnvironmentVariableIntValue("WARPGLASS_REQUIRE_GPU") != 0)
        FAIL() << "WARPGLASS_REQUIRE_GPU is set, and this test needs " << need;
    GTEST_SKIP() << "needs " << need;
}

/// Names the samples, and their marked lines.
class UsesSamples {
protected:
    static std::string program(const QString& sample) { return builtSample(sample); }

    static int lineOf(const QString& sample, const QString& mark) {
        return markedLine("samples/" + sample + ".cu", mark);
    }

    static std::string at(const QString& sample, const QString& mark) {
        return (sample + ".cu:" + QString::number(lineOf(sample, mark))).toStdString();
    }
};

enum class Backend { Live, Replay };

/// A test of cuda-gdb's own behaviour on a GPU. It runs twice: on this machine's GPU, and against the traffic that the
/// same test recorded on an H100. With WARPGLASS_RECORD_INTO set, the live run records it anew.
class Scenario : public testing::TestWithParam<Backend>, protected UsesSamples {
protected:
    void SetUp() override {
        const auto name = QString(testing::UnitTest::GetInstance()->current_test_info()->name()).section('/', 0, 0);
        if (isLive() && !hasGpu())
            return skipForWantOf("a GPU");
        if (!isLive()) {
            m_gpus.emplace(QStringList{StandInGpus::gpu("Stand-in GPU", 1, "")});
            m_realCudaGdb = qgetenv("WARPGLASS_TEST_CUDA_GDB");
            qputenv("WARPGLASS_TEST_CUDA_GDB", testProgram("replay-gdb").c_str());
            qputenv("WARPGLASS_REPLAY", projectFile("tests/recordings/" + name + ".mi.xz").c_str());
            qputenv("WARPGLASS_REPLAY_RUNS", (freshFolder() + "/runs").toLocal8Bit());
            qputenv("WARPGLASS_REPLAY_MISSES", (freshFolder() + "/misses").toLocal8Bit());
            qputenv("WARPGLASS_REPLAY_SAMPLES", builtSample(".").c_str());
            qputenv("WARPGLASS_REPLAY_MAPS", (freshFolder() + "/maps").toLocal8Bit());
        } else if (const auto folder = qEnvironmentVariable("WARPGLASS_RECORD_INTO"); !folder.isEmpty()) {
            const auto path = folder + '/' + name + ".mi";
            QFile::remove(path);
            qputenv("WARPGLASS_RECORD_MI", path.toLocal8Bit());
        }
    }

    void TearDown() override {
        qunsetenv("WARPGLASS_RECORD_MI");
        if (isLive())
            return;
        qputenv("WARPGLASS_TEST_CUDA_GDB", m_realCudaGdb);
        qunsetenv("WARPGLASS_REPLAY_MAPS");
        EXPECT_EQ(readFile(qEnvironmentVariable("WARPGLASS_REPLAY_MISSES")).toStdString(), "")
            << "These commands are not in the recording. Record the test again on a GPU.";
    }

    static bool isLive() { return GetParam() == Backend::Live; }

    /// Probes would put NVIDIA's whole device runtime into the recording of a program that launches kernels on the GPU.
    static bool mayProbeNestedLaunches() { return isLive() && qEnvironmentVariableIsEmpty("WARPGLASS_RECORD_INTO"); }

private:
    QByteArray m_realCudaGdb;
    std::optional<StandInGpus> m_gpus;
};

/// Any other test that needs a GPU. It has no recording, so its logic should also have a test on the fake engine.
class LiveGpu : public testing::Test, protected UsesSamples {
protected:
    void SetUp() override {
        if (!hasGpu())
            skipForWantOf("a GPU");
    }
};

} // namespace warpglass::test
