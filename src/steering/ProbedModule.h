#pragma once

#include "binary/Instructions.h"
#include "engine/StopReader.h"
#include "probes/Rebuild.h"

namespace warpglass::steering {

/// A module that was rebuilt with probes. It keeps their control variables as they are wanted, and reads their hits.
class ProbedModule {
public:
    struct Slot {
        probes::Probe probe;
        probes::Literals literals;
        probes::Placement placement;
        std::optional<BreakpointId> owner;
    };

    /// `probes` are those that it was rebuilt with.
    ProbedModule(engine::StopReader& reader, std::string tag, probes::Rebuilt rebuilt,
                 const std::vector<probes::Probe>& probes);

    std::vector<Slot>& allSlots() { return m_slots; }
    Slot* find(probes::ProbeId probe);
    bool watchesStores() const { return m_watchesStores; }

    /// True if that is a change. It takes effect at `write`.
    bool want(probes::ProbeId probe, std::string bytes);
    /// With what is wanted so far.
    Result<std::string> imageToLoad();
    /// The program maps that file, so it sees what is written there later.
    void noteImageIn(platform::Path file) { m_imageFile = std::move(file); }
    /// Whether `write` has something to do.
    bool hasUnwrittenSettings() const;

    /// Has `isLoaded` look again, as the program has run.
    void forget() { m_isLoaded.reset(); }
    /// Whether it is on the GPU. CUDA may put that off until a kernel is launched.
    /// The first call at a halt also lets the warps that wait in its probes go on when the program does.
    Result<bool> isLoaded();
    Status write();
    /// The whole records that are new.
    Result<std::vector<probes::Hit>> takeHits();

    /// An expression for the address of one of its variables.
    std::string addressOf(std::string_view symbol, std::uint64_t offset = 0) const;
    std::string addressOfHit(std::uint32_t number) const;
    /// Whether a warp that stands there has been stopped by one of its probes.
    Result<bool> isTrap(std::uint64_t pc);
    void noteTrap(std::uint64_t pc) { m_trapAddresses[pc] = true; }
    /// The probe that an instruction is part of.
    Result<const Slot*> slotAt(std::uint64_t address);

private:
    struct Control {
        std::string wanted;
        std::string inImage;
        std::string onGpu;
        std::vector<std::size_t> offsets; ///< In the image.
    };

    std::string_view cubin() const;

    engine::StopReader& m_reader;
    std::string m_tag;
    std::string m_image;
    platform::Path m_imageFile;
    std::vector<Slot> m_slots;
    bool m_watchesStores = false;
    std::map<probes::ProbeId, Control> m_controls;
    std::set<binary::Spot> m_traps;
    std::map<std::uint64_t, bool> m_trapAddresses;
    std::map<std::uint64_t, const Slot*> m_slotAddresses;
    bool m_wasEverOn = false;
    std::optional<bool> m_isLoaded;
    std::uint32_t m_halts = 0;
    std::uint32_t m_hitsBegun = 0;
    std::uint32_t m_hitsKnown = 0;
    std::set<std::uint32_t> m_unread;
};

} // namespace warpglass::steering
