#pragma once

#include "engines/cudagdb/DeviceData.h"
#include "engines/cudagdb/GdbCode.h"
#include "engines/cudagdb/GdbGpuState.h"
#include "engines/cudagdb/GdbLanes.h"
#include "engines/cudagdb/GdbMemory.h"
#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/GdbVariables.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/Places.h"

namespace warpglass::cudagdb {

/// Reads a stop through cuda-gdb, live or in a dump.
class GdbReader final : public engine::StopReader {
public:
    GdbReader(MiChannel& channel, Inferior& inferior, MemoryGuard& guard, const platform::Path& scratch)
        : m_gpu(channel), m_threads(channel), m_modules(channel), m_kernelNames(channel, m_modules),
          m_deviceData(channel, m_threads, m_modules, inferior, m_kernelNames),
          m_variables(channel, m_threads, guard, m_deviceData, m_kernelNames),
          m_lanes(channel, m_threads, guard, m_kernelNames, m_modules), m_code(channel, m_modules),
          m_memory(channel, inferior, scratch), m_places(channel, *this, m_deviceData, guard, inferior) {}

    GdbThreads& threads() override { return m_threads; }
    GdbGpuState& gpu() override { return m_gpu; }
    GdbVariables& variables() override { return m_variables; }
    GdbLanes& lanes() override { return m_lanes; }
    GdbMemory& memory() override { return m_memory; }
    GdbCode& code() override { return m_code; }
    GdbModules& modules() override { return m_modules; }

    Result<MemoryPlace> placeOf(const std::string& expression, std::optional<MemorySpace> space) override {
        return m_places.find(expression, space);
    }
    Status checkReach(MemorySpace space) override { return m_places.checkReach(space); }
    Result<std::optional<Value>> readLargeArray(const std::string& expression, Supervisor& supervisor) override;

    /// Implements `engine::Debuggee::objectionToCondition`.
    Result<std::string> objectionToCondition(const CodeLocation& location, const std::string& condition);

private:
    GdbGpuState m_gpu;
    GdbThreads m_threads;
    GdbModules m_modules;
    KernelNames m_kernelNames;
    DeviceData m_deviceData;
    GdbVariables m_variables;
    GdbLanes m_lanes;
    GdbCode m_code;
    GdbMemory m_memory;
    Places m_places;
};

} // namespace warpglass::cudagdb
