#pragma once

#include "binary/Instructions.h"

#include <map>

namespace warpglass::binary {

/// Where ptxas keeps each PTX register, as a cubin built with -G tells. The cubin must outlive it.
class RegisterMap {
public:
    explicit RegisterMap(const Elf& cubin);

    /// The 64-bit registers, such as "%rd3", of which one half is in a register at an instruction and the other is
    /// gone.
    std::set<std::string> tornAt(const Spot& spot) const;

private:
    std::map<std::string_view, std::string_view> m_entriesByFunction;
};

} // namespace warpglass::binary
