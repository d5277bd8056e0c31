#pragma once

#include "core/Values.h"
#include "debugger/Containers.h"
#include "debugger/Types.h"

namespace warpglass::mi {
struct Value;
}

namespace warpglass::debugger {

class DeviceData;
class MemoryGuard;
class MiChannel;
class Threads;
class TornVariables;

/// Reads and writes variables in the selected thread and frame.
///
/// A variable is known by its expression alone. cuda-gdb's variable objects are bound to a host thread, not to a lane,
/// and go stale, so each is made to learn a type's shape and deleted at once.
class Variables {
public:
    static constexpr std::uint64_t largestPage = 1000;
    static constexpr std::uint64_t previewElements = 8;

    Variables(MiChannel& channel, const Threads& threads, MemoryGuard& guard, DeviceData& device, TornVariables& torn)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_device(device), m_torn(torn) {}

    Result<std::vector<Variable>> locals();
    /// The names of the locals that each thread has for itself, without the parameters.
    Result<std::vector<std::string>> ownLocals();
    /// A bad expression is no error: its variable says what is wrong.
    Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions);
    Result<std::vector<Variable>> children(const PageRequest& page);
    Result<Value> evaluate(const std::string& expression, Purpose purpose = Purpose::Show);
    Status assign(const std::string& expression, const std::string& value);

    Result<std::optional<Container>> containerOf(const std::string& expression);

private:
    /// Call before reading these.
    Status prepare(const std::vector<std::string>& expressions);
    /// What to give in place of an expression's value, where cuda-gdb's would be wrong.
    Result<std::optional<Value>> objectionTo(const std::string& expression);
    Status blankTorn(std::vector<Variable>& variables);
    Result<std::vector<Variable>> elements(const std::string& array, std::uint64_t start, std::uint64_t count);
    Result<std::vector<Variable>> elements(const Container& container, std::uint64_t start, std::uint64_t count);
    Result<std::vector<Variable>> members(const std::string& expression, const std::string& object);
    Status collectMembers(const std::string& object, const std::string& prefix, const std::string& base,
                          std::vector<Variable>& found, std::vector<std::string>& bases);
    Status readShapes(const std::vector<Variable*>& variables);
    Status readMissingValues(std::vector<Variable>& variables);
    Result<Value> read(const std::string& expression);
    Status openContainer(Variable& variable);
    Result<Value> contentsOf(const Container& container, std::uint64_t count);
    Result<std::string> withContainersOpened(std::string expression);

    MiChannel& m_channel;
    const Threads& m_threads;
    MemoryGuard& m_guard;
    DeviceData& m_device;
    TornVariables& m_torn;
};

} // namespace warpglass::debugger
