#include "probing/ProbeRun.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/Environment.h"

#include <QProcess>

namespace warpglass::test {

std::string compiled(const std::string& source, std::vector<std::string> options) {
    const auto output = freshFolder() + "/output";
    QStringList arguments{qt(projectFile(qt(source))), "-o", output};
    for (const auto& option : options)
        arguments << qt(option);
    const auto nvcc = platform::findOnPath("nvcc", cudagdb::toolSearchPath({}));
    if (!nvcc || QProcess::execute(qt(nvcc->string()), arguments) != 0)
        throw std::runtime_error("nvcc is missing, or failed on " + source);
    return readFile(output).toStdString();
}

std::string debugPtx(const std::string& source) {
    return compiled(source, {"-G", "-arch=sm_90", "-ptx"});
}

probes::Place marked(const std::string& source, const std::string& mark) {
    return {source, markedLine(qt(source), qt(mark))};
}

Tools::Tools() : chain(loop, *this, cudagdb::toolSearchPath({}), probes::Cache(freshFolder().toStdString())) {}

void Tools::report(const Progress& progress) {
    if (!progress.text.empty())
        reports.push_back(progress.text);
}

ProbeRun::ProbeRun(const std::string& ptx, const std::vector<probes::Probe>& probes, probes::Stores stores)
    : m_module(required(probes::instrument(ptx, probes, stores))), gpu(m_module.ptx.empty() ? ptx : m_module.ptx) {
    for (const auto& probe : probes) {
        if (const auto& placed = m_module.report.placements.at(probe.id); !placed)
            throw std::runtime_error(probe.condition + ": " + placed.error().message);
        set(probe, {.mode = Mode::On});
    }
    const auto target = parseNumber<int>(between(ptx, ".target sm_", "\n").value().substr(0, 2)).value();
    required(Tools().chain.assemble(m_module.ptx, {.capability = target == 10 ? Release{10, 0} : Release{9, 0}},
                                    contains(ptx, ".debug_info") ? "-g" : ""));
    gpu.onTrap = [this](const simulator::Trap& trap) {
        const auto count = gpu.read<std::uint32_t>(gpu.addressOf(probes::signalsSymbol), 1).front();
        const auto hit = gpu.read<probes::Hit>(gpu.addressOf(probes::hitsSymbol), count).at(count - 1);
        if (count != stops.size() + 1 || hit.number != count)
            throw std::logic_error("a stop does not have exactly one record");
        stops.push_back({trap, hit});
        if (atStop)
            atStop();
    };
}

void ProbeRun::set(const probes::Probe& probe, const probes::Settings& settings) {
    gpu.write(gpu.addressOf(probes::controlSymbol(probe.id)) + probes::settingsOffset,
              probes::controlBytes(settings, required(probes::literalsOf(probe)).values));
}

void ProbeRun::watch(const std::array<probes::WatchedRange, probes::mostWatchedRanges>& ranges) {
    gpu.write(gpu.addressOf(probes::controlSymbol(probes::ProbeId::StoreWatcher)) + probes::settingsOffset,
              probes::controlBytes(ranges));
}

std::vector<std::uint32_t> ProbeRun::lanes(probes::ProbeId probe) const {
    std::vector<std::uint32_t> all;
    for (const auto& stop : stops) {
        if (stop.hit.probe == probe)
            all.push_back(stop.hit.lanes);
    }
    return all;
}

std::string refusalOf(const std::string& ptx, const probes::Probe& probe) {
    const auto module = required(probes::instrument(ptx, {probe}, probes::Stores::Unchanged));
    const auto& placed = module.report.placements.at(probe.id);
    if (!placed && !module.ptx.empty())
        throw std::logic_error("a probe that was refused has changed the code");
    return placed ? "" : placed.error().message;
}

} // namespace warpglass::test
