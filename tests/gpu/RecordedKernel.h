#pragma once

#include "gpu/Scenario.h"
#include "support/CliReport.h"

namespace warpglass::test {

/// A kernel of the project's that kernel_host launches.
struct KernelRun {
    std::string source;
    std::string kernel; ///< A part of its symbol.
    unsigned blocks = 1;
    unsigned threads = 32;
    Words arguments;
    unsigned launches = 1;
    std::string debugOption = "-G";
};

template <typename Number>
std::string bufferOf(std::size_t count, const std::function<Number(std::size_t)>& valueAt = {}) {
    std::vector<Number> values(count);
    for (std::size_t index = 0; valueAt && index < count; ++index)
        values[index] = valueAt(index);
    return writeFile(freshFolder() + "/buffer",
                     {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(count * sizeof(Number))})
        .toStdString();
}

/// Returns the program and its arguments.
Words commandFor(const KernelRun& run);
/// `samples/big_grid.cu`'s kernel in four blocks, with its own data.
KernelRun saxpyRun();
/// The kernel of `samples/masked_softmax_nan.cu` in two blocks. The second has the row that turns into NaNs.
KernelRun softmaxRun();

constexpr auto recordedSource = "tests/programs/recorded.cu";

int recordedLine(const char* mark);
/// Returns a breakpoint on a marked line of `recordedSource`, in the command line's form.
std::string inRecorded(const char* mark, std::string_view condition = "");
/// The kernel `mirror` of `recordedSource` in two blocks. With "0", it leaves its barrier out.
KernelRun mirrorRun(const char* synchronizes = "1");

enum class Recorder { Live, LiveThroughCupti, Simulated };

std::string nameOfRecorder(const testing::TestParamInfo<Recorder>& recorder);

/// A test of the recording engine with the real agent and library. It runs on this machine's GPU through both ways into
/// the program, and on a stand-in for the driver that runs the instrumented PTX in the simulator.
class RecordedKernel : public testing::TestWithParam<Recorder> {
protected:
    void SetUp() override;

    Launch launchOf(const KernelRun& run) const;
    void record(Driver& driver, const KernelRun& run, const RecordRequest& request = {}) const;
    /// Returns the arguments for `warpglass-cli record`.
    Words recordCommand(Words options, const KernelRun& run) const;

    std::optional<StandInGpus> m_gpus;
};

} // namespace warpglass::test
