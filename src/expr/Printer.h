#pragma once

#include "expr/Checker.h"
#include "expr/Evaluator.h"
#include "expr/Library.h"
#include "expr/Tensor.h"
#include "model/Values.h"

namespace warpglass::expr {

/// How much of a large value is written.
enum class Detail {
    Summary, ///< The first few elements, and a container's size. This stands beside a variable's name.
    Usual,   ///< Up to 200 elements.
    Whole,
};

/// Writes the values of objects, as they are in one stopped thread.
class Printer {
public:
    /// The size of the largest value that is written whole.
    static constexpr std::uint64_t largestValue = std::uint64_t{64} << 20U;

    Printer(Evaluator& evaluator, const Temporaries& temporaries, Radix radix)
        : m_evaluator(evaluator), m_temporaries(temporaries), m_radix(radix) {}

    /// It fails only if the engine does. A value that cannot be read says why.
    Result<Value> print(const Object& object, Detail detail);
    /// Returns the object with its address worked out, so that its parts are quick to reach.
    Result<Object> settled(Object object);

private:
    Status append(const Object& object, int depth);
    Status appendPart(const Object& object, int depth);
    Status appendPointer(const Object& object);
    Status appendText(const TermRef& data, std::uint64_t length, bool endsAtZero);
    Status appendElements(const Sequence& sequence, std::uint64_t length, int depth);
    Status appendSequence(const Sequence& sequence, int depth);
    Status appendHolder(const Holder& holder, int depth);
    Status appendTensor(const Tensor& tensor);
    Status appendRecord(const Object& object, int depth);
    void appendFlat(const Type& type, std::string_view bytes);
    void appendFlatElements(const Type& element, std::string_view bytes, std::uint64_t length);
    bool isFlat(const TypeRef& type, int depth = 0);
    const std::vector<Field>& membersIn(const Type& type);
    std::uint64_t shownOf(std::uint64_t length) const;

    Evaluator& m_evaluator;
    const Temporaries& m_temporaries;
    Radix m_radix;
    Detail m_detail = Detail::Usual;
    std::uint64_t m_budget = 0; ///< How many more scalars may be written.
    std::string m_text;
    std::map<const Body*, std::vector<Field>> m_members;
};

/// Returns what to show for an error that `concernsOneValue`.
Value valueFor(const Error& error);
/// Presents an array as a sequence too.
std::optional<Sequence> elementsOf(const Object& object, const Temporaries& temporaries);

} // namespace warpglass::expr
