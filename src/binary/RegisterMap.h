#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

/// Where 32 bits of a PTX register are, over a stretch of a function.
struct RegisterStay {
    enum class Home { Register, UniformRegister, Other };

    unsigned part = 0; ///< 0 for the lowest bits.
    Home home = Home::Other;
    unsigned number = 0;
    std::uint64_t first = 0; ///< The offset of the instruction that puts them there, or of the start of a block.
    std::uint64_t last = 0;  ///< The offset of the last instruction before which they are still there.
};

/// By the PTX register's name.
using RegisterStays = std::map<std::string_view, std::vector<RegisterStay>, std::less<>>;

/// Where ptxas keeps each PTX register, as a cubin built with -G tells. The cubin must outlive it.
class RegisterMap {
public:
    explicit RegisterMap(const Elf& cubin);

    /// Empty where the cubin does not tell.
    RegisterStays staysIn(std::string_view function) const;

private:
    std::map<std::string_view, std::string_view> m_entriesByFunction;
};

} // namespace warpglass::binary
