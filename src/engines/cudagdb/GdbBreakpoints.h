#pragma once

#include "engine/Debuggee.h"
#include "engines/cudagdb/MiChannel.h"
#include "engines/cudagdb/StandIns.h"

#include <set>

namespace warpglass::cudagdb {

class GdbBreakpoints final : public engine::Breakpoints {
public:
    GdbBreakpoints(MiChannel& channel, StandIns& standIns) : m_channel(channel), m_standIns(standIns) {}

    /// Sets no condition: given one on device variables here, cuda-gdb answers `^done` and inserts nothing.
    Result<EngineBreakpoint> insertAtLine(const std::string& file, int line) override;
    /// cuda-gdb finds a kernel template only without its namespace, so an unknown name is retried unqualified.
    Result<EngineBreakpoint> insertAtFunction(const std::string& function) override;
    Result<EngineBreakpoint> insertAtAddress(std::uint64_t address) override;

    Result<EngineBreakpoint> setCondition(BreakpointNumber number, const std::string& condition) override;
    Result<std::string> explainCondition(const EngineBreakpoint& breakpoint, std::uint64_t address) override;
    Status setEnabled(BreakpointNumber number, bool enabled) override;
    Status setLocationEnabled(BreakpointNumber number, std::size_t index, bool enabled) override;
    Status remove(BreakpointNumber number) override;
    Result<std::vector<EngineBreakpoint>> list() override;

    Result<std::set<BreakpointNumber>> insertUnlisted(const std::vector<std::string>& functions) override;
    Result<std::set<std::uint64_t>> addressesOf(const std::set<BreakpointNumber>& numbers) override;

    Status apply(const StopSettings& settings) override;

private:
    Result<EngineBreakpoint> insert(const std::string& place);
    Result<std::vector<EngineBreakpoint>> listAll();

    MiChannel& m_channel;
    StandIns& m_standIns;
    StopSettings m_settings;
    std::set<BreakpointNumber> m_unlisted;
};

} // namespace warpglass::cudagdb
