#pragma once

#include "base/Text.h"

#include <array>

namespace warpglass::probes {

/// Builds a block of PTX and allocates its registers.
class Assembly {
public:
    enum class Width { Predicate, Word, Long };
    using Operands = std::vector<std::string>;

    std::string newRegister(Width width);
    /// With a `guard`, only the threads in which that predicate is true run the instruction.
    void emit(std::string_view opcode, const Operands& operands, std::string_view guard = {});
    /// Emits an instruction whose result goes into a new register, and returns that register.
    std::string compute(Width width, std::string_view opcode, Operands sources);
    void label(std::string_view name) { m_code += concat(name, ":\n"); }
    void verbatim(std::string_view text) { m_code += concat(text, "\n"); }

    /// Returns the code in braces, so that its registers and labels are local to it.
    std::string text() const;

private:
    std::array<unsigned, 3> m_counts{};
    std::string m_code;
};

/// Formats a memory operand, such as "[%rd1+8]".
inline std::string at(std::string_view base, std::uint64_t offset = 0) {
    return concat("[", base, "+", offset, "]");
}

} // namespace warpglass::probes
