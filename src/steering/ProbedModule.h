#pragma once

#include "binary/Instructions.h"
#include "engine/StopReader.h"
#include "probes/Rebuild.h"

namespace warpglass::steering {

/// Represents a module that was rebuilt with probes. It writes their control variables, and reads their hits.
class ProbedModule {
public:
    struct Slot {
        probes::Probe probe;
        expr::Literals literals;
        probes::Placement placement;
        std::optional<BreakpointId> owner;
    };

    /// `probes` are the probes that the module was rebuilt with.
    ProbedModule(engine::StopReader& reader, std::string tag, probes::Rebuilt rebuilt,
                 const std::vector<probes::Probe>& probes);

    std::vector<Slot>& allSlots() { return m_slots; }
    Slot* find(probes::ProbeId probe);
    bool watchesStores() const { return m_watchesStores; }

    /// Sets a probe's control bytes, which take effect at `write`. Returns whether they changed.
    bool want(probes::ProbeId probe, std::string bytes);
    /// Returns the rebuilt image, with the probes' current settings written into it.
    Result<std::string> imageToLoad();
    /// Notes the file that the program maps the image from, so that later settings can be written there too.
    void noteImageIn(platform::Path file) { m_imageFile = std::move(file); }
    /// Whether `write` has something to do.
    bool hasUnwrittenSettings() const;

    /// Makes `isLoaded` ask the GPU again, because the program has run.
    void forget() { m_isLoaded.reset(); }
    /// Returns whether the module is on the GPU, which CUDA may put off until a kernel is launched. The first call at a
    /// halt also releases the warps that wait in its probes, for when the program resumes.
    Result<bool> isLoaded();
    Status write();
    /// Returns the new hit records that the GPU has finished writing.
    Result<std::vector<probes::Hit>> takeHits();

    /// Returns an expression for the address of one of the module's variables.
    std::string addressOf(std::string_view symbol, std::uint64_t offset = 0) const;
    std::string addressOfHit(std::uint32_t number) const;
    /// Returns whether a warp at that address has been stopped by one of the module's probes.
    Result<bool> isTrap(std::uint64_t pc);
    void noteTrap(std::uint64_t pc) { m_trapAddresses[pc] = true; }
    /// The probe that an instruction is part of.
    Result<const Slot*> slotAt(std::uint64_t address);

private:
    struct Control {
        std::string wanted;
        std::string inImage;
        std::string onGpu;
        std::vector<std::size_t> offsets; ///< The control bytes stand at these offsets in the image.
    };

    std::string_view cubin() const;

    engine::StopReader& m_reader;
    std::string m_tag;
    std::string m_image;
    platform::Path m_imageFile;
    std::vector<Slot> m_slots;
    bool m_watchesStores = false;
    std::map<probes::ProbeId, Control> m_controls;
    std::set<binary::CodeOffset> m_traps;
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
