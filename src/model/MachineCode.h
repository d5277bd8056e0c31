#pragma once

#include "model/Breakpoint.h"

#include <vector>

namespace warpglass {

struct CodeRequest {
    std::optional<std::uint64_t> address; ///< Without an address, the code at the focus is listed.
    std::string known;                    ///< The `key` of a listing that need not be sent again.

    bool operator==(const CodeRequest&) const = default;
};

struct ListedInstruction {
    std::uint64_t offset = 0; ///< The offset is from the start of the function.
    std::string text;
    unsigned file = 0; ///< An index into `Disassembly::files`.
    int line = 0;      ///< 0 without line information.
    std::string ptx;   ///< The PTX statement, set only on the first instruction that it became.
    bool isProbe = false;
};

/// The instructions of a function. For a long function, only those around the requested address are listed.
struct Disassembly {
    std::string key;
    std::string symbol;
    std::string function;
    bool onGpu = false;
    std::uint64_t start = 0;
    std::uint64_t size = 0; ///< The size of the whole function, up to its last instruction.
    std::vector<std::string> files;
    std::vector<ListedInstruction> instructions;
    std::uint64_t errorAddress = 0; ///< At a fault, the address that the GPU reports for it.
    std::string problem;            ///< Why there are no instructions.
};

Breakpoint breakpointAt(const Disassembly& code, const ListedInstruction& instruction);

/// Finds the instruction of an instruction breakpoint, even if probes or a rebuild have moved it. Null if it is gone.
const ListedInstruction* instructionOf(const Disassembly& code, const Breakpoint& breakpoint);

enum class RegisterKind { General, Predicate, Uniform, UniformPredicate, Address };

struct Register {
    std::string name;
    RegisterKind kind = RegisterKind::General;
    std::vector<std::string> values; ///< Hexadecimal values for one thread or for each lane, empty where not read.
};

} // namespace warpglass
