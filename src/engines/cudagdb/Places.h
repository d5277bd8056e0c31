#pragma once

#include "engines/cudagdb/DeviceData.h"
#include "engines/cudagdb/GdbVariables.h"
#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/MiChannel.h"
#include "model/Memory.h"
#include "model/Values.h"

namespace warpglass::cudagdb {

/// Finds the memory that an expression leads to, in the selected thread and frame, with cuda-gdb's own evaluator.
class Places {
public:
    Places(MiChannel& channel, engine::StopReader& reader, GdbVariables& variables, DeviceData& device,
           MemoryGuard& guard, const Inferior& inferior)
        : m_channel(channel), m_reader(reader), m_variables(variables), m_device(device), m_guard(guard),
          m_inferior(inferior) {}

    Result<MemoryPlace> find(const std::string& expression, std::optional<MemorySpace> space);

    Status checkReach(MemorySpace space);
    /// Returns the memory that an address of the program is in.
    Result<MemorySpace> spaceOf(std::uint64_t address);

private:
    Result<Variable> describe(const std::string& expression);
    /// Returns the first element that the expression refers to. For a bare address, the element has no type.
    Result<Variable> findElement(const std::string& expression, MemoryPlace& place);
    Result<std::string> plainTypeOf(const Variable& element);

    MiChannel& m_channel;
    engine::StopReader& m_reader;
    GdbVariables& m_variables;
    DeviceData& m_device;
    MemoryGuard& m_guard;
    const Inferior& m_inferior;
};

} // namespace warpglass::cudagdb
