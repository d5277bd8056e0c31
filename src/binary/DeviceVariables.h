#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

/// A `__device__`, `__constant__` or `__managed__` variable.
struct DeviceVariable {
    std::string name; ///< The name is qualified with its scopes.
    std::uint64_t size = 0;
    std::uint64_t address = 0; ///< Valid only once the variable's module has been loaded.
    bool isManaged = false;
};

std::vector<DeviceVariable> variablesIn(const Elf& cubin);

/// Returns the variables of all the modules in a program or a library.
std::vector<DeviceVariable> variablesInProgram(std::string_view bytes);

} // namespace warpglass::binary
