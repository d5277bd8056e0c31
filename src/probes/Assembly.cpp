#include "probes/Assembly.h"

namespace warpglass::probes {
namespace {

constexpr std::array registerStems{"%wg_p", "%wg_w", "%wg_l"};
constexpr std::array registerTypes{".pred", ".b32", ".b64"};

} // namespace

std::string Assembly::newRegister(Width width) {
    const auto index = static_cast<std::size_t>(width);
    return concat(registerStems[index], m_counts[index]++);
}

void Assembly::emit(std::string_view opcode, const Operands& operands, std::string_view guard) {
    m_code += concat("\t", guard.empty() ? "" : concat("@", guard, " "), opcode, " ", join(operands, ", "), ";\n");
}

std::string Assembly::compute(Width width, std::string_view opcode, Operands sources) {
    sources.insert(sources.begin(), newRegister(width));
    emit(opcode, sources);
    return sources.front();
}

std::string Assembly::text() const {
    std::string text = "{\n";
    for (std::size_t index = 0; index < registerStems.size(); ++index) {
        if (m_counts[index] > 0)
            text += concat("\t.reg ", registerTypes[index], " ", registerStems[index], "<", m_counts[index], ">;\n");
    }
    return text + m_code + "}\n";
}

} // namespace warpglass::probes
