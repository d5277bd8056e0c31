#pragma once

#include "expr/Printer.h"

namespace warpglass::expr {

/// Turns a checked expression into the rows of a tree of variables, and finds the memory that it leads to. Each row
/// has an expression of its own, by which it can be expanded or read in another thread.
class Presenter {
public:
    Presenter(const Scope& scope, ThreadState& thread, const Checked& checked, std::string_view expression);

    Result<Variable> describe(std::string name);
    /// Lists the members or the target, or else `count` elements from `start`.
    Result<std::vector<Variable>> children(std::uint64_t start, std::uint64_t count);
    Result<Value> print(Detail detail) { return m_printer.print(m_checked.object, detail); }

    struct Place {
        MemoryPlace place;
        bool hasSpace = false; ///< If this is false, the space has to be found from the address.
    };

    /// Fails with `BadInput` if the expression leads to no memory.
    Result<Place> place();

private:
    /// The class that an object with virtual functions really has, if that is a derived one.
    struct Actual {
        TypeRef type;
        std::uint64_t offset = 0; ///< Where the declared class lies in it.
    };

    Result<Variable> row(const Object& object, std::string name, const std::string& expression);
    Status addShape(const Object& object, Variable& variable);
    Result<std::optional<Actual>> actualObjectAt(const Object& pointer);
    Result<std::vector<Variable>> partsOf(const Object& object, const std::string& expression,
                                          const std::string& prefix);
    Result<std::vector<Variable>> targetOf(const Object& pointer, const std::string& expression);
    Result<std::vector<Variable>> partsOf(const Tensor& tensor, const std::string& prefix);
    Result<Object> elementsOf(const Tensor& tensor, MemoryPlace& place);

    const Scope& m_scope;
    const Checked& m_checked;
    Evaluator m_evaluator;
    Printer m_printer;
    std::string m_expression;
    std::string m_root;   ///< The expression without its format suffixes.
    std::string m_suffix; ///< The suffix for the radix, which the children get too.
};

} // namespace warpglass::expr
