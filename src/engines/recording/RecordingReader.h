#pragma once

#include "engines/recording/RecordedThreads.h"
#include "inspect/ExpressionReader.h"

namespace warpglass::recording {

/// Reads a recording at its playhead as if it were a stopped program.
class RecordingReader final : public engine::StopReader,
                              engine::Variables,
                              engine::Lanes,
                              engine::Memory,
                              engine::Storage {
public:
    explicit RecordingReader(Playhead& playhead)
        : m_playhead(playhead), m_playback(playhead.playback()), m_threads(playhead) {}

    RecordedThreads& threads() override { return m_threads; }
    engine::GpuState& gpu() override { return m_threads; }
    engine::Code& code() override { return m_threads; }
    engine::Modules& modules() override { return m_threads; }
    engine::Variables& variables() override { return *this; }
    engine::Lanes& lanes() override { return *this; }
    engine::Memory& memory() override { return *this; }
    engine::Storage& storage() override { return *this; }
    Result<MemoryPlace> placeOf(const std::string& expression, std::optional<MemorySpace> space) override;
    Status checkReach(MemorySpace space) override;
    Result<bool> isBeforeInlinedBody(const Frame& /*frame*/) override { return false; }

    static Error readOnly() { return badInput("A recording cannot be changed. Debug live to edit values."); }

private:
    Result<std::vector<Variable>> locals() override;
    Result<std::vector<std::string>> ownLocals() override;
    Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions) override;
    Result<std::vector<Variable>> children(const PageRequest& page) override;
    Result<Value> evaluate(const std::string& expression) override;
    Result<std::uint64_t> numberOf(const std::string& expression) override;
    Status assign(const std::string& /*expression*/, const std::string& /*value*/) override { return readOnly(); }
    Result<std::vector<std::string>> complete(const std::string& text) override;
    Status setStyle(const ValueStyle& style) override;

    Result<std::vector<std::string>> prepare(const std::vector<std::string>& expressions) override {
        return expressions;
    }
    Result<std::vector<LaneRow>> read(const std::vector<Wanted>& wanted, const std::vector<std::string>& expressions,
                                      const FrameChoice& choice) override;
    Result<std::optional<std::vector<Variable>>> kernelArguments(WarpSlot slot, unsigned lane) override;
    Result<std::vector<Register>> registers(const std::optional<Warp>& /*warp*/) override {
        return std::vector<Register>();
    }

    Result<std::uint64_t> numberOf(std::string_view expression) override { return numberOf(std::string(expression)); }
    Result<std::string> readGlobal(std::string_view address, std::uint64_t size) override;
    Status writeGlobal(std::string_view /*address*/, std::string_view /*bytes*/) override { return readOnly(); }
    Result<std::string> read(MemorySpace space, std::uint64_t address, std::uint64_t size) override;
    Status write(MemorySpace /*space*/, std::uint64_t /*address*/, std::string_view /*bytes*/) override {
        return readOnly();
    }
    Result<std::vector<bool>> canRead(MemorySpace space, const std::vector<std::uint64_t>& addresses) override;
    Result<std::vector<ByteRange>> partsToRead(MemorySpace space, std::uint64_t address, std::uint64_t size) override;
    Result<std::vector<platform::Mapping>> mappings() override { return std::vector<platform::Mapping>(); }

    Result<std::shared_ptr<const expr::Scope>> scopeOf(const Frame& frame, bool isOnGpu) override;
    Result<std::vector<Result<std::string>>> fetch(const std::vector<Request>& requests) override;
    bool isRecorded() const override { return true; }

    std::shared_ptr<const expr::Scope> scope() const { return m_playback.scopeOf(m_playhead.frame()); }
    inspect::Understood understand(const std::string& expression) const {
        return inspect::understand(expression, scope(), radix());
    }
    expr::Radix radix() const { return m_style.isHexadecimal ? expr::Radix::Hex : expr::Radix::Default; }
    expr::Detail detail() const { return m_style.isUnabridged ? expr::Detail::Whole : expr::Detail::Usual; }
    /// Returns no frames for a thread that has exited.
    std::vector<playback::FramePoint> framesOf(WarpSlot slot, unsigned lane) const;

    Playhead& m_playhead;
    const playback::Playback& m_playback;
    RecordedThreads m_threads;
    ValueStyle m_style;
};

} // namespace warpglass::recording
