#include "gpu/RecordedKernel.h"

#include "base/Text.h"
#include "probing/ProbeRun.h"

namespace warpglass::test {

Words commandFor(const KernelRun& run) {
    static std::map<std::pair<std::string, std::string>, std::pair<std::string, std::string>> built;
    auto& [module, ptx] = built[{run.source, run.debugOption}];
    if (module.empty()) {
        const auto image = compiled(run.source, {run.debugOption, "-w", "--extended-lambda", "-arch=sm_90", "-fatbin"});
        module = writeFile(freshFolder() + "/module", QByteArray::fromStdString(image)).toStdString();
        ptx = required(binary::readFatBinaries(image).at(0).back().unpack());
        ptx = ptx.starts_with("\177ELF") ? required(binary::readFatBinaries(image).at(0).front().unpack()) : ptx;
    }
    const auto parsed = required(probes::readPtx(ptx));
    const auto kernel = std::ranges::find_if(parsed.functions, [&](const probes::Function& each) {
        return contains(each.heading, ".entry") && contains(each.symbol, run.kernel);
    });
    if (kernel == parsed.functions.end())
        throw std::runtime_error("no kernel named " + run.kernel);
    Words command{testProgram("kernel_host"),  module,
                  std::string(kernel->symbol), concat(run.blocks),
                  concat(run.threads),         concat(run.launches)};
    command.insert(command.end(), run.arguments.begin(), run.arguments.end());
    return command;
}

KernelRun saxpyRun() {
    return {"samples/big_grid.cu",
            "saxpy",
            4,
            256,
            {"1024", concat(std::bit_cast<std::uint32_t>(2.0F)),
             bufferOf<float>(1024, [](std::size_t index) { return static_cast<float>(index % 1000); }),
             bufferOf<float>(1024, [](std::size_t) { return 1.0F; })}};
}

KernelRun softmaxRun() {
    const auto logit = [](std::size_t index) {
        return index >= 256 + 38 && index < 256 + 50 ? -INFINITY : static_cast<float>(index % 17) / 4;
    };
    return {"samples/masked_softmax_nan.cu", "softmax_rows", 2, 32, {bufferOf<float>(512, logit)}};
}

int recordedLine(const char* mark) {
    return markedLine(recordedSource, mark);
}

std::string inRecorded(const char* mark, std::string_view condition) {
    return concat("recorded.cu:", recordedLine(mark), condition.empty() ? "" : " if ", condition);
}

KernelRun mirrorRun(const char* synchronizes) {
    return {recordedSource,
            "mirror",
            2,
            64,
            {bufferOf<int>(128, [](std::size_t index) { return 1000 + static_cast<int>(index); }), bufferOf<int>(129),
             synchronizes}};
}

void RecordedKernel::SetUp() {
    if (GetParam() != Recorder::Simulated && !hasGpu())
        return skipForWantOf("a GPU");
    if (GetParam() == Recorder::Simulated)
        m_gpus.emplace(QStringList{StandInGpus::gpu("Stand-in GPU", 1, "")});
}

Launch RecordedKernel::launchOf(const KernelRun& run) const {
    const auto command = commandFor(run);
    Launch launch{.program = command.front(), .args = {command.begin() + 1, command.end()}, .records = true};
    if (m_gpus)
        launch.env["LD_LIBRARY_PATH"] = testProgram("simulating");
    if (GetParam() == Recorder::LiveThroughCupti)
        launch.env["WARPGLASS_WAY_IN"] = "cupti";
    return launch;
}

void RecordedKernel::record(Driver& driver, const KernelRun& run, const RecordRequest& request) const {
    protocol::LaunchRequest launch{{}, launchOf(run)};
    launch.record = request;
    driver.launch(launch);
}

Words RecordedKernel::recordCommand(Words options, const KernelRun& run) const {
    const auto launch = launchOf(run);
    options.insert(options.begin(), "record");
    for (const auto& [name, value] : launch.env)
        options.insert(options.end(), {"--env", concat(name, "=", value)});
    options.insert(options.end(), {"--", launch.program});
    options.insert(options.end(), launch.args.begin(), launch.args.end());
    return options;
}

std::string nameOfRecorder(const testing::TestParamInfo<Recorder>& recorder) {
    return std::array{"Live", "LiveThroughCupti", "Simulated"}.at(recorder.index);
}

INSTANTIATE_TEST_SUITE_P(Gpu, RecordedKernel,
                         testing::Values(Recorder::Live, Recorder::LiveThroughCupti, Recorder::Simulated),
                         nameOfRecorder);

} // namespace warpglass::test
