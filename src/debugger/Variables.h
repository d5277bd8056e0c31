#pragma once

#include "core/Values.h"
#include "debugger/Containers.h"
#include "debugger/Types.h"

namespace warpglass::mi {
struct Value;
}

namespace warpglass::debugger {

class DeviceData;
class KernelNames;
class MemoryGuard;
class MiChannel;
class Threads;

/// Reads and writes variables in the selected thread and frame.
///
/// A variable is known by its expression alone. cuda-gdb's variable objects are bound to a host thread, not to a lane,
/// and go stale, so each is made to learn a type's shape and deleted at once.
class Variables {
public:
    static constexpr std::uint64_t largestPage = 1000;
    static constexpr std::uint64_t previewElements = 8;

    Variables(MiChannel& channel, const Threads& threads, MemoryGuard& guard, DeviceData& device, KernelNames& names)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_device(device), m_names(names) {}

    Result<std::vector<Variable>> locals();
    /// The names of the locals that each thread has for itself, without the parameters.
    Result<std::vector<std::string>> ownLocals();
    /// A bad expression is no error: its variable says what is wrong.
    Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions);
    Result<std::vector<Variable>> children(const PageRequest& page);
    Result<Value> evaluate(const std::string& expression);
    Status assign(const std::string& expression, const std::string& value);

    Result<std::optional<Container>> containerOf(const std::string& expression);

    /// Gives the command to send for one that the user typed. It is an error when that would print a wrong value.
    Result<std::string> prepareForConsole(const std::string& command);
    /// Answers `info locals` and `info args` in a kernel, where cuda-gdb would list leftovers. Nothing for all else.
    Result<std::optional<std::string>> listForConsole(std::string_view command);

private:
    /// Call before reading these.
    Status prepare(const std::vector<std::string>& expressions);
    void blankRefused(std::vector<Variable>& variables) const;
    Result<Value> valueOfHidden(const std::string& name, std::size_t hidden, const std::string& listed);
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
    KernelNames& m_names;
};

} // namespace warpglass::debugger
