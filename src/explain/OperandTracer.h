#pragma once

#include "explain/Sass.h"

#include <functional>
#include <map>
#include <set>

namespace warpglass::explain {

/// One lane's registers by name. The special registers "SR_TID.X" to "SR_CTAID.Z" hold its thread and block indices.
using Registers = std::map<std::string, std::uint32_t>;
/// Computes a value from a lane's registers. An empty formula stands for a value that cannot be recovered.
using Formula = std::function<std::uint64_t(const Registers&)>;
/// Reads the word that SASS writes as c[bank][offset]. Bank 0 holds the kernel's arguments.
using ConstantReader = std::function<std::optional<std::uint32_t>(unsigned bank, unsigned offset)>;

/// The expression with which cuda-gdb reads one of those registers.
std::string expressionFor(const std::string& registerName);

Formula constantFormula(std::uint64_t value);
/// Each of these returns an empty formula if any of its inputs is empty.
Formula combined(std::vector<Formula> inputs,
                 std::function<std::uint64_t(const std::vector<std::uint64_t>&)> operation);
Formula sumOf(std::vector<Formula> terms);
Formula lowOf(const Formula& whole);
Formula highOf(const Formula& whole);

/// Recovers the value that an operand had at an earlier instruction, now that the warp has run further.
///
/// A register that has not been written since is read as it is. Any other is computed again from the instructions that
/// set it, as far back as the last place where branches join.
class OperandTracer {
public:
    /// `faulted` and `now` are indices into the listing. The warp has run straight from the first to the second.
    OperandTracer(const Listing& listing, std::size_t faulted, std::size_t now, ConstantReader readConstant);

    /// A 32-bit operand or a predicate, as it was just before the instruction with the index `at` ran.
    Formula word(const std::string& operand, std::size_t at);
    /// The registers that the formulas given so far need.
    const std::set<std::string>& registers() const { return m_registers; }

private:
    Formula pair(const std::string& operand, std::size_t at);
    Formula constantAt(std::string_view operand, unsigned wordIndex, std::size_t at);
    Formula registerValue(const std::string& name, std::size_t at);
    Formula writtenValue(const std::string& name, std::size_t setter);
    Formula resultOf(std::size_t at, const std::vector<std::string>& inputs);
    bool isWrittenIn(const std::string& name, std::size_t first, std::size_t end) const;

    const Listing& m_listing;
    std::size_t m_first;
    std::size_t m_faulted;
    std::size_t m_now;
    ConstantReader m_readConstant;
    std::set<std::string> m_registers;
    int m_steps = 0;
};

} // namespace warpglass::explain
