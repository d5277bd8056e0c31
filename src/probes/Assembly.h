#pragma once

#include "base/Text.h"

#include <array>

namespace warpglass::probes {

/// PTX that is being written, with registers of its own.
class Assembly {
public:
    enum class Width { Predicate, Word, Long };
    using Operands = std::vector<std::string>;

    std::string newRegister(Width width);
    /// With a `guard`, only the threads in which that predicate holds carry it out.
    void emit(std::string_view opcode, const Operands& operands, std::string_view guard = {});
    /// Gives the new register that takes the result.
    std::string compute(Width width, std::string_view opcode, Operands sources);
    void label(std::string_view name) { m_code += concat(name, ":\n"); }
    void verbatim(std::string_view text) { m_code += concat(text, "\n"); }

    /// In braces, which keep its registers and labels to itself.
    std::string text() const;

private:
    std::array<unsigned, 3> m_counts{};
    std::string m_code;
};

/// "[%rd1+8]".
inline std::string at(std::string_view base, std::uint64_t offset = 0) {
    return concat("[", base, "+", offset, "]");
}

} // namespace warpglass::probes
