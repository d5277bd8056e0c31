#pragma once

#include "base/Text.h"
#include "probing/ProbeRun.h"

#include <algorithm>
#include <random>

namespace warpglass::test {

/// A kernel of branches, loops and assignments, a statement to a line. With TRACED defined, it writes down all of its
/// variables before each of `lines`. Without, a variable may be dead there, as in a user's program.
class GeneratedKernel {
public:
    static constexpr std::size_t blockSize = 16;
    static inline const std::vector<std::string> variables{"a", "b", "c", "d"};

    GeneratedKernel(unsigned seed, bool readsAll) : readsEveryAssignment(readsAll), m_random(seed) {
        text = "#ifdef TRACED\n"
               "#define T(n) { int* to = trace + (n * 16 + threadIdx.x) * 4; to[0] = a; to[1] = b; to[2] = c; to[3] = "
               "d; }\n"
               "#else\n#define T(n)\n#endif\n"
               "__global__ void paths(int* trace, int* out, int a) {\n"
               "int me = threadIdx.x, b = me * 7, c = 3, d = me ^ 5; out[me] = a + b + c + d;\n";
        while (lines.size() < 25)
            statement(3, false);
        text += "out[me] = a + b + c;\n}\n";
    }

    /// Runs the kernel in that file in the simulator with TRACED defined. For each of `lines`, the result has every
    /// thread's variables at its last pass.
    std::vector<int> traceOf(const std::string& source, const std::string& architecture) const {
        simulator::Simulator gpu(compiled(source, {"-G", "-w", "-arch=" + architecture, "-ptx", "-DTRACED"}));
        return launch(gpu);
    }

    std::vector<int> launch(simulator::Simulator& gpu) const {
        const auto size = lines.size() * blockSize * variables.size();
        const auto trace = gpu.allocate(std::vector<int>(size));
        gpu.launch("paths", {1, 1, 1}, {blockSize, 1, 1}, {trace, gpu.allocate(std::vector<int>(blockSize)), 11});
        return gpu.read<int>(trace, size);
    }

    bool readsEveryAssignment;
    std::string text;
    std::vector<int> lines;

private:
    std::string variable() { return variables[m_random() % variables.size()]; }
    std::string test() { return concat("((me + ", variable(), ") >> ", m_random() % 3, " & 1)"); }

    std::string value() {
        switch (m_random() % 6) {
        case 0:
            return concat(m_random() % 50);
        case 1:
            return variable();
        case 2:
            return concat(test(), " ? ", variable(), " : ", variable());
        default:
            return concat(variable(), " * 3 + ", variable(), " + ", m_random() % 9);
        }
    }

    void line(const std::string& code) {
        text += concat("T(", lines.size(), ") ", code, "\n");
        lines.push_back(static_cast<int>(std::ranges::count(text, '\n')));
    }

    void block(int depth, bool inLoop) {
        for (auto count = 1 + m_random() % 3; count > 0; --count)
            statement(depth - 1, inLoop);
    }

    void statement(int depth, bool inLoop) {
        const auto kind = m_random() % (depth > 0 ? 10 : 6);
        if (kind == 0 && inLoop)
            return line(concat("if ", test(), m_random() % 2 == 0 ? " break;" : " continue;"));
        if (kind < 6) {
            const auto target = variable();
            return line(concat(target, " = ", value(), ";", readsEveryAssignment ? " out[me] += " + target + ";" : ""));
        }
        line(kind == 6 ? "for (int i = 0; i < me % 3; ++i) {" : "if " + test() + " {");
        block(depth, inLoop || kind == 6);
        if (kind > 7) {
            text += "} else {\n";
            block(depth, inLoop);
        }
        text += "}\n";
    }

    std::mt19937 m_random;
};

} // namespace warpglass::test
