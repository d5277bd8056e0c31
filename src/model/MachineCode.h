#pragma once

#include "model/Breakpoint.h"

#include <vector>

namespace warpglass {

struct CodeRequest {
    std::optional<std::uint64_t> address; ///< Without it, the focus's.
    std::string known;                    ///< The `key` of a listing that need not be sent again.

    bool operator==(const CodeRequest&) const = default;
};

struct ListedInstruction {
    std::uint64_t offset = 0; ///< From the start of its function.
    std::string text;
    unsigned file = 0; ///< In `Disassembly::files`.
    int line = 0;      ///< 0 without line information.
    std::string ptx;   ///< At the first instruction that a statement of PTX became.
    bool isProbe = false;
};

/// The instructions of a function; of a long one, those round an address.
struct Disassembly {
    std::string key;
    std::string symbol;
    std::string function;
    bool onGpu = false;
    std::uint64_t start = 0;
    std::uint64_t size = 0; ///< Of the whole function, up to its last instruction.
    std::vector<std::string> files;
    std::vector<ListedInstruction> instructions;
    std::uint64_t errorAddress = 0; ///< At a fault, where the GPU says that it was.
    std::string problem;            ///< Why there are no instructions.
};

Breakpoint breakpointAt(const Disassembly& code, const ListedInstruction& instruction);

/// The instruction that such a breakpoint is on, also where probes or a rebuild have moved it. Null when it is gone.
const ListedInstruction* instructionOf(const Disassembly& code, const Breakpoint& breakpoint);

enum class RegisterKind { General, Predicate, Uniform, UniformPredicate, Address };

struct Register {
    std::string name;
    RegisterKind kind = RegisterKind::General;
    std::vector<std::string> values; ///< In hexadecimal, for one thread or each lane. Empty where it was not read.
};

} // namespace warpglass
