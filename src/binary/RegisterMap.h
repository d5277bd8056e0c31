#pragma once

#include "binary/Elf.h"

#include <map>

namespace warpglass::binary {

/// The machine register that holds 32 bits of a PTX register over a range of a function's instructions.
struct RegisterInterval {
    enum class Home { Register, UniformRegister, Other };

    unsigned part = 0; ///< Which 32 bits these are. The lowest are part 0.
    Home home = Home::Other;
    unsigned number = 0;
    std::uint64_t first = 0; ///< The offset of the instruction that puts them there, or of the start of a block.
    std::uint64_t last = 0;  ///< The offset of the last instruction before which they are still there.
};

/// The keys are the names of the PTX registers.
using RegisterIntervals = std::map<std::string_view, std::vector<RegisterInterval>, std::less<>>;

/// Reads a -G cubin's record of where ptxas keeps each PTX register. The cubin must outlive this object.
class RegisterMap {
public:
    explicit RegisterMap(const Elf& cubin);

    /// The result is empty when the cubin has no record of the function.
    RegisterIntervals intervalsIn(std::string_view function) const;

private:
    std::map<std::string_view, std::string_view> m_entriesByFunction;
};

} // namespace warpglass::binary
