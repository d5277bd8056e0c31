#pragma once

#include "base/Text.h"

#include <random>

namespace warpglass::test {

/// Expressions over the variables of tests/programs/mixed_types.cu.
/// Makes only expressions whose values C defines, but for signed overflow, which wraps on a GPU.
class Generator {
public:
    explicit Generator(unsigned seed) : m_random(seed) {}

    std::string any(int depth) { return m_random() % 3 == 0 ? real(depth) : integer(depth); }

private:
    using Texts = std::vector<std::string>;

    std::string oneOf(const Texts& texts) { return texts[m_random() % texts.size()]; }

    /// Without brackets at times, which tests precedence.
    std::string joined(const Texts& parts) {
        return m_random() % 4 == 0 && parts.size() == 3 && contains("+-*", parts[1]) ? join(parts, " ")
                                                                                     : "(" + join(parts, " ") + ")";
    }

    std::string integer(int depth) {
        if (depth-- == 0) {
            return oneOf({"i",
                          "u",
                          "s",
                          "us",
                          "c",
                          "uc",
                          "big",
                          "huge",
                          "flag",
                          "bias",
                          "colour",
                          "p.tag",
                          "p.charge",
                          "p.flags",
                          "alias.whole",
                          "p.bytes[id & 3]",
                          "*cursor",
                          "threadIdx.x",
                          "threadIdx.y",
                          "blockIdx.x",
                          "7",
                          "-3",
                          "200u",
                          "0x80000000",
                          "5000000000",
                          "'a'",
                          "m.rows",
                          "m.mark",
                          "m(id / WIDTH, 3)",
                          "m[id & 3][id % 8]",
                          "AT(id, kRows)",
                          "packed.odd"});
        }
        switch (m_random() % 11) {
        case 0:
            return joined({oneOf({"-", "~", "!", "(char)", "(unsigned short)", "(long long)", "(unsigned)", "(bool)"}),
                           integer(depth)});
        case 1:
            return joined({integer(depth), oneOf({"/", "%"}), "((" + integer(depth) + " & 15) + 1)"});
        case 2:
            return joined({integer(depth), oneOf({"<<", ">>"}), "(" + integer(depth) + " & 7)"});
        case 3:
        case 4:
            return joined({any(depth), oneOf({"==", "!=", "<", "<=", ">", ">=", "&&", "||"}), any(depth)});
        case 5:
            return joined({any(depth), "?", integer(depth), ":", integer(depth)});
        case 6:
            return oneOf({"isnan(", "isinf("}) + real(depth) + ")";
        case 7:
            return oneOf({"__popc(", "__clz(", "__ffs(", "__brev(", "__popcll("}) + integer(depth) + ")";
        case 8:
            return oneOf({"min", "max"}) + "((int)(" + integer(depth) + "), (int)(" + integer(depth) + "))";
        default:
            return joined({integer(depth), oneOf({"+", "-", "*", "&", "|", "^"}), integer(depth)});
        }
    }

    std::string real(int depth) {
        if (depth-- == 0)
            return oneOf({"f", "d", "small", "gain", "p.mass", "p.position[id % 3]", "weights[id & 3]", "0.5f", "-2.25",
                          "1e30f", "float(b)", "float(e4)", "(float)e5", "spare[id]", "m.moment(2)", "scaled(id)",
                          "Halved<3>::value"});
        switch (m_random() % 8) {
        case 5:
            return "__half2float(" + half(depth) + ")";
        case 6:
            // The argument is never constant, as nvcc 13.0 folds ceil(1e30) to the least long.
            return oneOf({"floorf(", "sqrtf(", "ceil((double)", "fabsf(", "rintf("}) +
                   "(id == 99 ? small : " + real(depth) + "))";
        case 7:
            return oneOf({"fminf(", "fmaxf("}) + real(depth) + ", " + real(depth) + ")";
        case 0:
            return joined({oneOf({"(float)", "(double)"}), "(" + any(depth) + ")"});
        case 1:
            return oneOf({"abs(", "(- "}) + real(depth) + ")";
        case 2:
            return joined({any(depth), "?", real(depth), ":", any(depth)});
        case 3:
            // The brackets keep this from becoming a division of whole numbers, which could be by zero.
            return joined({any(depth), "/", "(" + real(depth) + ")"});
        default:
            return joined({any(depth), oneOf({"+", "-", "*"}), real(depth)});
        }
    }

    std::string half(int depth) {
        if (depth-- <= 0)
            return oneOf({"h", "third", "pair.y", "(pair * pair).x"});
        return m_random() % 3 == 0 ? "__float2half(" + real(depth) + ")"
                                   : "(" + half(depth) + oneOf({" + ", " - ", " * "}) + half(depth) + ")";
    }

    std::mt19937 m_random;
};

} // namespace warpglass::test
