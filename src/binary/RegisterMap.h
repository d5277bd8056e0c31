#pragma once

#include "binary/Instructions.h"

#include <map>

namespace warpglass::binary {

/// Where ptxas keeps each PTX register, as a cubin built with -G tells. The cubin must outlive it.
class RegisterMap {
public:
    explicit RegisterMap(const Elf& cubin);

    /// The numbers of the registers that hold, at an instruction, one half of a 64-bit value whose other half is gone.
    std::set<unsigned> tornAt(const Spot& spot) const;

private:
    std::map<std::string_view, std::string_view> m_entriesByFunction;
};

} // namespace warpglass::binary
