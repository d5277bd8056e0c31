#pragma once

#include "base/Result.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

/// A module's PTX, read only as deeply as placing probes needs.
namespace warpglass::probes {

/// What a `.loc` says.
struct SourceMark {
    int file = 0;
    int line = 0;
    int column = 0; ///< 0 for a function's heading.
    std::string_view inlinedAt;
};

struct Statement {
    enum class Kind { Instruction, Label, Mark, Declaration, Open, Close };

    Kind kind = Kind::Instruction;
    std::string_view text;
    std::string_view guard; ///< "%p1", "!%p1" or empty.
    std::string_view name;  ///< "st.global.f32", ".reg", or a label.
    std::vector<std::string_view> operands;
    SourceMark mark; ///< For any other kind than `Mark`, the latest one before it.
    /// The `Open` of the braces that it stands in, unless those are the function's own.
    std::optional<std::size_t> scope;

    /// "st" of "st.global.f32".
    std::string_view operation() const { return name.substr(0, name.find('.')); }
    /// Errs towards yes.
    bool writes(std::string_view registerName) const;
    bool reads(std::string_view registerName) const;
    /// The register that a plain `mov` copies; empty for any other statement.
    std::string_view copied() const;
};

struct Function {
    std::string_view symbol;
    std::string_view heading;
    std::vector<Statement> body;
    /// By name and scope, as inline assembly repeats its labels, each time in braces of their own.
    std::map<std::pair<std::string_view, std::optional<std::size_t>>, std::size_t> labels;

    /// In any scope, for debug information, whose labels are unique.
    std::optional<std::size_t> labelled(std::string_view label) const;
    /// The one that a branch in that scope means.
    std::optional<std::size_t> labelSeenFrom(std::string_view label, std::optional<std::size_t> scope) const;
    /// 1 for a predicate. Nothing unless the function declares it outside of all braces.
    std::optional<unsigned> bitsOf(std::string_view registerName) const;
    /// As a parameter or a variable.
    bool declares(std::string_view name) const;
};

struct Ptx {
    std::shared_ptr<const std::string> text; ///< With blanks for its comments. All the views are into it.
    std::size_t headerEnd = 0;               ///< Where a new variable may go.
    std::map<int, std::string> files;
    std::set<std::string_view> variables;
    std::vector<Function> functions;
    std::map<std::string_view, std::string_view> sections;

    std::size_t offsetOf(std::string_view part) const { return static_cast<std::size_t>(part.data() - text->data()); }
};

Result<Ptx> readPtx(std::string text);

/// The names and numbers in a piece of PTX, without its punctuation.
std::vector<std::string_view> wordsOf(std::string_view text);

} // namespace warpglass::probes
