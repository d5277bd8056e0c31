#pragma once

#include "engines/cudagdb/DeviceData.h"
#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/MiChannel.h"
#include "model/Memory.h"
#include "model/Values.h"

namespace warpglass::cudagdb {

class GdbReader;

/// Finds the memory that an expression leads to, in the selected thread and frame.
class Places {
public:
    Places(MiChannel& channel, GdbReader& reader, DeviceData& device, MemoryGuard& guard, const Inferior& inferior)
        : m_channel(channel), m_reader(reader), m_device(device), m_guard(guard), m_inferior(inferior) {}

    Result<MemoryPlace> find(const std::string& expression, std::optional<MemorySpace> space);

    Status checkReach(MemorySpace space);
    /// Whether the expression's struct has a bit field or a base class.
    Result<bool> hasBitFieldsOrBases(const std::string& expression);

private:
    Result<Variable> describe(const std::string& expression);
    /// Returns the first element that the expression refers to. For a bare address, the element has no type.
    Result<Variable> findElement(const std::string& expression, MemoryPlace& place);
    Result<std::string> plainTypeOf(const Variable& element);
    Result<MemorySpace> spaceOf(std::uint64_t address);

    MiChannel& m_channel;
    GdbReader& m_reader;
    DeviceData& m_device;
    MemoryGuard& m_guard;
    const Inferior& m_inferior;
};

} // namespace warpglass::cudagdb
