#pragma once

#include "expr/Object.h"

namespace warpglass::expr {

/// The fields of one of PyTorch's tensors. Each fails if the tensor is undefined, or is not laid out as expected.
struct Tensor {
    TermRef isDefined;
    Object sizes; ///< This and `strides` are arrays with one number for each dimension.
    Object strides;
    TermRef elements;
    TermRef scalarType; ///< PyTorch's number for the type of its elements.
    TermRef deviceType; ///< 0 is the CPU, and 1 is CUDA.
    TermRef deviceIndex;
    TermRef data; ///< The address of the first element.
};

/// Reads an `at::Tensor` as PyTorch 2 lays it out. Its libraries come with no debug information that would tell.
std::optional<Tensor> tensorIn(const Object& object, const Temporaries& temporaries);

struct ScalarType {
    std::string_view name; ///< PyTorch's name, such as "float32".
    ElementType element;
};

std::optional<ScalarType> scalarTypeNumbered(std::uint64_t number);

} // namespace warpglass::expr
