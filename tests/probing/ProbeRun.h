#pragma once

#include "probes/Rebuild.h"
#include "simulator/Simulator.h"

namespace warpglass::test {

template <typename Content>
Content required(Result<Content> result) {
    if (!result)
        throw std::runtime_error(result.error().message);
    return std::move(*result);
}

/// Runs the real nvcc on a file of the project, and gives what it wrote.
std::string compiled(const std::string& source, std::vector<std::string> options);
std::string debugPtx(const std::string& source);

probes::Place marked(const std::string& source, const std::string& mark);
constexpr probes::ProbeId firstProbe{1};
inline const std::string placesSource = "tests/programs/probe_places.cu";
using Mode = probes::Settings::Mode;

/// The real tools, with a cache of their own.
class Tools : public Supervisor {
public:
    Tools();
    void report(const Progress& progress) override;
    bool isCancelled() override { return cancels; }
    bool isAbandoned() override { return false; }

    platform::EventLoop loop;
    probes::Toolchain chain;
    std::vector<std::string> reports;
    bool cancels = false;
};

/// A module with probes that the real ptxas has accepted, in the simulator. All of its probes are on.
class ProbeRun {
public:
    struct Stop {
        simulator::Trap trap;
        probes::Hit hit;
    };

    /// Throws when a probe is refused, or has no site.
    ProbeRun(const std::string& ptx, const std::vector<probes::Probe>& probes,
             probes::Stores stores = probes::Stores::Unchanged);

    void set(const probes::Probe& probe, const probes::Settings& settings);
    void watch(const std::array<probes::WatchedRange, probes::mostWatchedRanges>& ranges);
    const probes::Placement& placement(probes::ProbeId probe = firstProbe) const {
        return *m_module.report.placements.at(probe);
    }
    /// The lanes that matched at each of a probe's stops.
    std::vector<std::uint32_t> lanes(probes::ProbeId probe = firstProbe) const;

    template <typename Value>
    std::vector<Value> column(std::size_t index, std::size_t count, probes::ProbeId probe = firstProbe) {
        return gpu.read<Value>(gpu.addressOf(probes::columnSymbol(probe, index)), count);
    }

private:
    probes::Instrumented m_module;

public:
    simulator::Simulator gpu;
    std::vector<Stop> stops;
    std::function<void()> atStop;
};

/// Why the probe cannot go in. Empty when it can.
std::string refusalOf(const std::string& ptx, const probes::Probe& probe);

} // namespace warpglass::test
