#pragma once

#include "binary/Elf.h"

namespace warpglass::binary {

/// A `__device__`, `__constant__` or `__managed__` variable.
struct DeviceVariable {
    std::string name; ///< With its scopes.
    std::uint64_t size = 0;
    std::uint64_t address = 0; ///< Means something only once its module has been loaded.
    bool isManaged = false;
};

std::vector<DeviceVariable> variablesIn(const Elf& cubin);

/// Those of all the modules in a program or a library.
std::vector<DeviceVariable> variablesInProgram(std::string_view bytes);

} // namespace warpglass::binary
