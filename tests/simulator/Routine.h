#pragma once

#include "probes/Flow.h"
#include "simulator/Memory.h"
#include "simulator/Operation.h"

namespace warpglass::simulator {

/// A number, plus a register or the address of a variable if it names one.
struct Term {
    std::optional<std::size_t> slot;
    std::string_view name;
    std::uint64_t number = 0;
    bool isNegated = false;
};

struct Instruction {
    const probes::Statement* statement = nullptr;
    Operation operation;
    std::optional<Term> guard;
    std::vector<std::vector<Term>> operands; ///< A vector or a list has several terms.
    std::size_t target = 0;
};

/// A function, ready to run. It has an instruction for each statement.
struct Routine {
    explicit Routine(const probes::Function& function);

    std::vector<Instruction> instructions;
    std::map<std::string_view, std::size_t> slotsByName;
    std::vector<Declared> parameters; ///< Its result is the last.
    std::vector<Declared> variables;
};

} // namespace warpglass::simulator
