#pragma once

#include "binary/DeviceVariables.h"
#include "engines/cudagdb/Decoders.h"
#include "engines/cudagdb/GdbModules.h"
#include "engines/cudagdb/GdbThreads.h"
#include "engines/cudagdb/Inferior.h"
#include "engines/cudagdb/KernelNames.h"
#include "engines/cudagdb/MiChannel.h"
#include "engines/cudagdb/Substitutions.h"

#include <map>

namespace warpglass::cudagdb {

/// Lets expressions in host code read the GPU's data. With the focus on the GPU, it defers to `KernelNames`.
///
/// In host code cuda-gdb reads a device pointer's target in the host's memory, and takes a `__device__` variable for
/// the placeholder that nvcc makes for the host.
class DeviceData {
public:
    DeviceData(MiChannel& channel, const GdbThreads& threads, GdbModules& modules, Inferior& inferior,
               KernelNames& kernelNames)
        : m_channel(channel), m_threads(threads), m_modules(modules), m_inferior(inferior), m_kernelNames(kernelNames) {
    }

    /// Finds the GPU's variables among the names in the expressions. The next three functions use the latest result.
    Status resolveNames(const std::vector<std::string>& expressions);
    /// Returns the expression with those variables replaced by their addresses or registers.
    std::string rewritten(std::string_view expression) const { return m_names.rewritten(expression); }
    /// Returns what to show in place of the expression's value, if one of its variables cannot be read.
    std::optional<Value> refusalOf(std::string_view expression) const { return m_names.refusalOf(expression); }
    bool isRelocated(std::string_view name) const { return m_names.relocated.contains(name); }

    /// Retries as GPU memory a read that failed on the host. The expression must come from `rewritten`.
    Result<Value> orFromDevice(const std::string& expression, Value onHost);
    /// Returns an expression for the same object in the GPU's global memory, or nothing if the object has no address.
    Result<std::optional<std::string>> asDeviceMemory(const std::string& expression);

    /// Returns why cuda-gdb cannot test a condition at a location in host code, or "" if no reason is known. This works
    /// while the program runs.
    Result<std::string> objectionToHostCondition(const CodeLocation& location, const std::string& condition);
    /// Whether the program has a CUDA context. Without one, cuda-gdb answers any read of global memory with zeros.
    Result<bool> hasContext();

private:
    Status resolveStatic(const std::string& name);
    const std::vector<binary::DeviceVariable>& variablesInFile(const std::string& path);
    bool isInProgram(const SymbolPlace& symbol, std::uint64_t size);
    Result<std::string> withDevicePointers(const std::string& expression);

    MiChannel& m_channel;
    const GdbThreads& m_threads;
    GdbModules& m_modules;
    Inferior& m_inferior;
    KernelNames& m_kernelNames;
    Substitutions m_names;
    std::map<std::string, std::vector<binary::DeviceVariable>> m_inFiles;
};

} // namespace warpglass::cudagdb
