#pragma once

#include "binary/DeviceVariables.h"
#include "engines/cudagdb/Substitutions.h"
#include "model/Halt.h"

#include <map>

namespace warpglass::cudagdb {

class Inferior;
class KernelNames;
class MiChannel;
class GdbModules;
class GdbThreads;
struct SymbolPlace;

/// Lets expressions in host code reach the GPU's data. With the focus on the GPU, `KernelNames` decides.
///
/// In host code cuda-gdb reads a device pointer's target in the host's memory, and takes a `__device__` variable for
/// the placeholder that nvcc makes for the host.
class DeviceData {
public:
    DeviceData(MiChannel& channel, const GdbThreads& threads, GdbModules& modules, Inferior& inferior,
               KernelNames& kernelNames)
        : m_channel(channel), m_threads(threads), m_modules(modules), m_inferior(inferior), m_kernelNames(kernelNames) {
    }

    /// Finds the GPU's variables among the names in these. The next two calls go by the latest.
    Status learn(const std::vector<std::string>& expressions);
    /// The expression, with those variables named by their addresses or registers.
    std::string rewritten(std::string_view expression) const { return m_names.rewritten(expression); }
    /// What to give in place of its value, when one of them cannot be read.
    std::optional<Value> refusalOf(std::string_view expression) const { return m_names.refusalOf(expression); }
    bool isRelocated(std::string_view name) const { return m_names.relocated.contains(name); }

    /// Tries memory that the host could not read as the GPU's. The expression must have been rewritten.
    Result<Value> orFromDevice(const std::string& expression, Value onHost);
    /// The same object, named by its address in the GPU's global memory. Gives nothing for one that has no address.
    Result<std::optional<std::string>> asDeviceMemory(const std::string& expression);

    /// Why cuda-gdb cannot test a condition at a location in host code; empty when no reason is known.
    /// It works while the program runs.
    Result<std::string> objectionToHostCondition(const CodeLocation& location, const std::string& condition);
    /// Without one, cuda-gdb answers any read of global memory with zeros.
    Result<bool> hasContext();

private:
    Status learnStatic(const std::string& name);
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
