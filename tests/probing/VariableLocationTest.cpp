#include "base/Text.h"
#include "probing/ProbeRun.h"
#include "support/Environment.h"

#include <gtest/gtest.h>

#include <random>

namespace warpglass::test {
namespace {

using probes::ProbeId;

constexpr std::size_t blockSize = 16;
const std::vector<std::string> variables{"a", "b", "c", "d"};

/// A kernel of branches, loops and assignments, a statement to a line. With TRACED defined, it writes down all of its
/// variables before each of `lines`. Without, a variable may be dead there, as in a user's program.
class Kernel {
public:
    Kernel(unsigned seed, bool readsAll) : readsEveryAssignment(readsAll), m_random(seed) {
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

struct Tally {
    int asked = 0;
    int read = 0;
};

void expectRightOrRefused(const Kernel& kernel, const std::string& architecture, Tally& tally) {
    const auto source = writeFile(freshFolder() + "/paths.cu", QByteArray::fromStdString(kernel.text)).toStdString();
    const auto launch = [&](simulator::Simulator& gpu) {
        const auto size = kernel.lines.size() * blockSize * variables.size();
        const auto trace = gpu.allocate(std::vector<int>(size));
        gpu.launch("paths", {1, 1, 1}, {blockSize, 1, 1}, {trace, gpu.allocate(std::vector<int>(blockSize)), 11});
        return gpu.read<int>(trace, size);
    };
    simulator::Simulator traced(compiled(source, {"-G", "-w", "-arch=" + architecture, "-ptx", "-DTRACED"}));
    const auto trace = launch(traced);

    const auto ptx = compiled(source, {"-G", "-w", "-arch=" + architecture, "-ptx"});
    std::vector<probes::Probe> all;
    for (const int line : kernel.lines) {
        for (const auto& variable : variables)
            all.push_back(
                {static_cast<ProbeId>(all.size() + 1), {"paths.cu", line}, "", probes::Capture{{variable}, blockSize}});
    }
    const auto placements = required(probes::instrument(ptx, all, probes::Stores::Unchanged)).report.placements;
    std::erase_if(all, [&](const probes::Probe& each) {
        const auto& placed = placements.at(each.id);
        const bool isLeftOut = placed && placed->line != each.place.line;
        tally.asked += isLeftOut ? 0 : 1;
        return !placed || isLeftOut;
    });
    tally.read += static_cast<int>(all.size());
    ProbeRun run(ptx, all);
    launch(run.gpu);
    for (const auto& probe : all) {
        const auto index = static_cast<std::size_t>(probe.id) - 1;
        std::vector<int> expected;
        for (std::size_t thread = 0; thread < blockSize; ++thread)
            expected.push_back(trace[(index / 4 * blockSize + thread) * 4 + index % 4]);
        ASSERT_EQ(run.column<int>(0, blockSize, probe.id), expected)
            << variables[index % 4] << " at line " << probe.place.line << " of\n"
            << kernel.text;
    }
}

} // namespace

TEST(ProbeVariables, InGeneratedKernelsAreRightOrRefused) {
    const auto first = 100 * (1 + static_cast<unsigned>(qEnvironmentVariableIntValue("WARPGLASS_SEED")));
    Tally tally;
    for (auto seed = first; seed < first + 8; ++seed)
        expectRightOrRefused(Kernel(seed, seed % 4 < 2), seed % 2 == 0 ? "sm_90" : "sm_100", tally);
    std::printf("%d of %d variables were read\n", tally.read, tally.asked);
    EXPECT_GT(tally.read, tally.asked / 2);
}

} // namespace warpglass::test
