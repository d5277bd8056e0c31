#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/Containers.h"
#include "model/Halt.h"
#include "model/Values.h"

namespace warpglass::mi {
struct Value;
}

namespace warpglass::cudagdb {

class DeviceData;
class KernelNames;
class MemoryGuard;
class MiChannel;
class GdbThreads;

/// Reads and writes variables in the selected thread and frame.
///
/// A variable is known by its expression alone. cuda-gdb's variable objects are bound to a host thread, not to a lane,
/// and go stale, so each is made to learn a type's shape and deleted at once.
class GdbVariables final : public engine::Variables {
public:
    static constexpr std::uint64_t largestPage = 1000;
    static constexpr std::uint64_t previewElements = 8;

    GdbVariables(MiChannel& channel, const GdbThreads& threads, MemoryGuard& guard, DeviceData& device,
                 KernelNames& names)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_device(device), m_names(names) {}

    Result<std::vector<Variable>> locals() override;
    Result<std::vector<std::string>> ownLocals() override;
    Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions) override;
    Result<std::vector<Variable>> children(const PageRequest& page) override;
    Result<Value> evaluate(const std::string& expression) override;
    Status assign(const std::string& expression, const std::string& value) override;

    Result<std::optional<Container>> containerOf(const std::string& expression);

    /// Finds out what the names in an expression mean, and gives that. It holds until the next read.
    Result<const DeviceData*> resolve(const std::string& expression);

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
    const GdbThreads& m_threads;
    MemoryGuard& m_guard;
    DeviceData& m_device;
    KernelNames& m_names;
};

} // namespace warpglass::cudagdb
