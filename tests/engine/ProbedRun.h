#pragma once

#include "binary/Bytes.h"
#include "client/Strings.h"
#include "engine/FakeRun.h"
#include "inject/Encoding.h"

#include <QFile>

namespace warpglass::test {

/// A run with probes. The module is real, and the real ptxas rebuilds it. The test plays the part of the GPU.
class ProbedRun : public FakeRun {
protected:
    static constexpr int store = 8;
    static constexpr probes::ProbeId firstProbe{1};

    void startWithLibrary(const std::vector<Breakpoint>& wanted) {
        auto channel = std::move(*link::LibraryLink::open(loop, m_folder));
        start(wanted, std::make_unique<link::InjectedLibrary>(std::move(channel), fake, *static_cast<Listener*>(this),
                                                              link::InjectedLibrary::Setup{}));
    }

    /// The program offers the module, halts if the answer has to wait for that, and loads the module.
    void loadModule(const char* form = "stamp.fatbin") {
        require(session->parts().libraryServer.serve(
            inject::ModuleOffered{.number = 1,
                                  .image = readFile(qt(testProgram(form))).toStdString(),
                                  .devices = {{9, 0}},
                                  .driverVersion = 13000}));
        passHalt();
        fake.load({store});
        passHalt();
    }

    void passHalt() {
        control().interruptBriefly();
        fake.haltOnHost(Cause::Interrupt, {2});
        settle();
    }

    /// Sends a message through the library's channel.
    void send(const inject::Message& message) const {
        QFile file(m_folder / inject::channelName);
        ASSERT_TRUE(file.open(QFile::ReadWrite));
        reinterpret_cast<inject::Channel*>(file.map(0, file.size()))->put(inject::encode(message));
    }

    /// The first launch puts the module on the GPU.
    void launchModule() {
        send(inject::Launched{.serial = 1, .ordinal = 1});
        fake.globals[std::string(probes::signalsSymbol)] = bytesOf(probes::Signals{});
        passHalt();
    }

    /// The probe matches in these threads, which are of different warps. The whole block then halts in the probe.
    void trap(const std::vector<unsigned>& threads) {
        auto& ring = fake.globals[std::string(probes::hitsSymbol)];
        for (const auto thread : threads)
            ring += bytesOf(probes::Hit{.number = static_cast<std::uint32_t>(ring.size() / sizeof(probes::Hit) + 1),
                                        .probe = firstProbe,
                                        .lanes = 1U << thread % lanesPerWarp,
                                        .thread = {thread},
                                        .grid = 1});
        const auto count = bytesOf(static_cast<std::uint32_t>(ring.size() / sizeof(probes::Hit)));
        fake.globals[std::string(probes::signalsSymbol)].replace(0, count.size(), count);
        fake.haltOnGpu(Cause::Trap, {store, store, store, store});
    }

    probes::Settings settingsOnGpu() {
        return binary::readAt<probes::Settings>(fake.globals[probes::controlSymbol(firstProbe)],
                                                probes::settingsOffset);
    }

    static std::string bytesOf(const auto& value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

    std::string replacement() const { return platform::readFile(m_folder / inject::replacementName(1)); }

private:
    platform::Path m_folder = freshFolder().toStdString();
};

} // namespace warpglass::test
