#include "steering/ProbedModule.h"

#include "base/Text.h"
#include "binary/Bytes.h"

#include <algorithm>
#include <bit>

namespace warpglass::steering {

using probes::Hit;
using probes::ProbeId;

ProbedModule::ProbedModule(engine::StopReader& reader, std::string tag, probes::Rebuilt rebuilt,
                           const std::vector<probes::Probe>& probes)
    : m_reader(reader), m_tag(std::move(tag)), m_image(std::move(rebuilt.image)),
      m_watchesStores(rebuilt.report.watchedStores > 0) {
    for (const auto& probe : probes) {
        const auto placed = rebuilt.report.placements.find(probe.id);
        if (placed != rebuilt.report.placements.end() && placed->second)
            m_slots.push_back({probe, *probes::literalsOf(probe), *placed->second});
    }
    if (const auto elf = binary::readElf(cubin()))
        m_traps = binary::offsetsAfterTraps(*elf);
}

std::string_view ProbedModule::cubin() const {
    const auto all = binary::readFatBinaries(m_image);
    return all.empty() ? "" : all.front().front().stored;
}

ProbedModule::Slot* ProbedModule::find(ProbeId probe) {
    const auto found = std::ranges::find_if(m_slots, [&](const Slot& each) { return each.probe.id == probe; });
    return found == m_slots.end() ? nullptr : &*found;
}

std::string ProbedModule::addressOf(std::string_view symbol, std::uint64_t offset) const {
    return concat("(unsigned long)&", probes::withTag(std::string(symbol), m_tag), "+", offset);
}

std::string ProbedModule::addressOfHit(std::uint32_t number) const {
    return addressOf(probes::hitsSymbol, (number - 1) % probes::hitsInRing * sizeof(Hit));
}

bool ProbedModule::want(ProbeId probe, std::string bytes) {
    const bool isOn = bytes.find_first_not_of('\0') != std::string::npos;
    if (!isOn && !m_controls.contains(probe))
        return false;
    m_wasEverOn = true;
    auto& control = m_controls[probe];
    if (control.offsets.empty())
        control.offsets = probes::presetOffsets(m_image, probe);
    return std::exchange(control.wanted, bytes) != bytes;
}

Result<std::string> ProbedModule::imageToLoad() {
    auto image = m_image;
    for (auto& [probe, control] : m_controls) {
        WG_CHECK(probes::preset(image, probe, control.wanted));
        control.inImage = control.wanted;
    }
    return image;
}

Result<bool> ProbedModule::isLoaded() {
    if (m_isLoaded || m_imageFile.empty())
        return m_isLoaded.value_or(false);
    const auto start =
        m_reader.memory().numberOf(concat("*(@global unsigned long*)(", addressOf(probes::signalsSymbol), ")"));
    if (!start && start.error().kind != ErrorKind::BadInput)
        return start.error();
    m_isLoaded = static_cast<bool>(start);
    if (!start)
        return false;
    const auto signals = std::bit_cast<probes::Signals>(std::array<std::uint64_t, 2>{*start, 0});
    m_hitsBegun = signals.hits;
    if (signals.isKnown == 0) {
        m_hitsKnown = 0;
        m_unread.clear();
        m_trapAddresses.clear();
        m_slotAddresses.clear();
        for (auto& [probe, control] : m_controls)
            control.onGpu.clear();
    }
    if (signals.isKnown == 0 || signals.isStopping != 0) {
        constexpr auto ours = offsetof(probes::Signals, isKnown);
        const auto bytes =
            std::bit_cast<std::array<char, sizeof signals>>(probes::Signals{.isKnown = 1, .halts = ++m_halts});
        WG_CHECK(
            m_reader.memory().writeGlobal(addressOf(probes::signalsSymbol, ours), {bytes.begin() + ours, bytes.end()}));
    }
    return true;
}

bool ProbedModule::hasUnwrittenSettings() const {
    return std::ranges::any_of(m_controls, [](const auto& each) { return each.second.wanted != each.second.inImage; });
}

Status ProbedModule::write() {
    for (auto& [probe, control] : m_controls) {
        // The driver loads from the image whenever the module is next needed.
        if (!m_imageFile.empty() && std::exchange(control.inImage, control.wanted) != control.wanted) {
            for (const auto offset : control.offsets)
                WG_CHECK(platform::writeInto(m_imageFile, offset, control.wanted));
        }
        WG_TRY(loaded, isLoaded());
        if (loaded && std::exchange(control.onGpu, control.wanted) != control.wanted)
            WG_CHECK(m_reader.memory().writeGlobal(addressOf(probes::controlSymbol(probe), probes::settingsOffset),
                                                   control.wanted));
    }
    return Done{};
}

Result<std::vector<Hit>> ProbedModule::takeHits() {
    std::vector<Hit> hits;
    WG_TRY(loaded, m_wasEverOn ? isLoaded() : false);
    if (!loaded)
        return hits;
    for (m_hitsKnown = m_hitsBegun - std::min(m_hitsBegun - m_hitsKnown, probes::hitsInRing);
         m_hitsKnown != m_hitsBegun;)
        m_unread.insert(++m_hitsKnown);
    std::erase_if(m_unread, [this](std::uint32_t number) { return m_hitsKnown - number >= probes::hitsInRing; });
    for (auto next = m_unread.begin(); next != m_unread.end();) {
        const auto first = *next;
        const auto count =
            std::min(*m_unread.rbegin() - first + 1, probes::hitsInRing - (first - 1) % probes::hitsInRing);
        WG_TRY(bytes, m_reader.memory().readGlobal(addressOfHit(first), count * sizeof(Hit)));
        while (next != m_unread.end() && *next - first < count) {
            const auto hit = binary::readAt<Hit>(bytes, (*next - first) * sizeof(Hit));
            if (hit.number == *next)
                hits.push_back(hit);
            next = hit.number == *next ? m_unread.erase(next) : std::next(next);
        }
    }
    return hits;
}

Result<bool> ProbedModule::isTrap(std::uint64_t pc) {
    if (!m_trapAddresses.contains(pc)) {
        WG_TRY(codeOffset, m_reader.modules().codeOffsetAt(pc));
        m_trapAddresses[pc] = m_traps.contains(codeOffset);
    }
    return m_trapAddresses[pc];
}

Result<const ProbedModule::Slot*> ProbedModule::slotAt(std::uint64_t address) {
    if (m_slotAddresses.contains(address))
        return m_slotAddresses[address];
    WG_TRY(codeOffset, m_reader.modules().codeOffsetAt(address));
    const auto elf = binary::readElf(cubin());
    const auto line = elf ? binary::ptxLineAt(*elf, codeOffset) : std::nullopt;
    const auto holdsIt = [&](const probes::Placement::Lines& site) {
        return line && site.function == codeOffset.section && site.first <= *line && *line <= site.last;
    };
    const auto found = std::ranges::find_if(
        m_slots, [&](const Slot& each) { return std::ranges::any_of(each.placement.sites, holdsIt); });
    return m_slotAddresses[address] = found == m_slots.end() ? nullptr : &*found;
}

} // namespace warpglass::steering
