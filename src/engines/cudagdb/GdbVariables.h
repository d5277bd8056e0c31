#pragma once

#include "engine/StopReader.h"
#include "engines/cudagdb/DeviceData.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MemoryGuard.h"
#include "engines/cudagdb/MiChannel.h"

namespace warpglass::cudagdb {

/// Reads and writes variables in the selected thread and frame with cuda-gdb's own evaluator. Its functions are those
/// of `engine::Variables`, and `ExpressionRouter` decides which expressions come here.
///
/// A variable is identified by its expression alone. cuda-gdb's variable objects are bound to a host thread, not to a
/// lane, and go stale, so each is created only to learn a type's shape and is deleted at once.
class GdbVariables {
public:
    GdbVariables(MiChannel& channel, const GdbThreads& threads, MemoryGuard& guard, DeviceData& device,
                 KernelNames& names)
        : m_channel(channel), m_threads(threads), m_guard(guard), m_device(device), m_names(names) {}

    /// The variables that `skipped` names are only listed, and not read.
    Result<std::vector<Variable>> locals(const std::set<std::string>& skipped);
    Result<std::vector<std::string>> ownLocals();
    Result<std::vector<Variable>> describe(const std::vector<std::string>& expressions);
    Result<std::vector<Variable>> children(const PageRequest& page);
    Result<Value> evaluate(const std::string& expression);
    Status assign(const std::string& expression, const std::string& value);
    Status setUnabridged(bool whole);

    /// Resolves the names in an expression. The result is valid until the next read.
    Result<const DeviceData*> resolve(const std::string& expression);

private:
    /// Raises the memory guard and resolves the names in the expressions, which every read of them needs.
    Status prepare(const std::vector<std::string>& expressions);
    void applyRefusals(std::vector<Variable>& variables) const;
    Result<Value> valueOfHidden(const std::string& name, std::size_t hidden, const std::string& listed);
    Result<std::vector<Variable>> elements(const std::string& array, std::uint64_t start, std::uint64_t count);
    Result<std::vector<Variable>> members(const std::string& expression, const std::string& object);
    Status collectMembers(const std::string& object, const std::string& prefix, const std::string& base,
                          std::vector<Variable>& found, std::vector<std::string>& bases);
    Status readShapes(const std::vector<Variable*>& variables);
    Status readMissingValues(std::vector<Variable>& variables);
    Result<Value> read(const std::string& expression);

    MiChannel& m_channel;
    const GdbThreads& m_threads;
    MemoryGuard& m_guard;
    DeviceData& m_device;
    KernelNames& m_names;
};

} // namespace warpglass::cudagdb
