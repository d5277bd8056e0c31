#pragma once

#include "core/Memory.h"
#include "core/Values.h"

namespace warpglass::debugger {

class Debugger;
class MiChannel;

/// Finds the memory that an expression leads to, in the selected thread and frame.
class Places {
public:
    Places(MiChannel& channel, Debugger& debugger) : m_channel(channel), m_debugger(debugger) {}

    /// An expression that leads nowhere is an error of kind `BadInput`.
    Result<MemoryPlace> find(const std::string& expression, std::optional<MemorySpace> space);

    /// Call before reading or writing there. It refuses what the selected thread has no way to.
    Status checkReach(MemorySpace space);
    /// Whether the expression's struct has a bit field or a base class.
    Result<bool> hasBitFieldsOrBases(const std::string& expression);

private:
    Result<Variable> describe(const std::string& expression);
    /// Gives the first element, with no type for a bare address.
    Result<Variable> findElement(const std::string& expression, MemoryPlace& place);
    Result<std::string> plainTypeOf(const Variable& element);
    Result<MemorySpace> spaceOf(std::uint64_t address);

    MiChannel& m_channel;
    Debugger& m_debugger;
};

} // namespace warpglass::debugger
