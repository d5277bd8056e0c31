#pragma once

#include "model/Capture.h"

#include <span>

namespace warpglass::client {

struct NumberSummary {
    std::uint64_t present = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    /// These are indices into the column. `least` and `greatest` consider only the finite values.
    std::optional<std::uint64_t> least;
    std::optional<std::uint64_t> greatest;
    std::optional<std::uint64_t> firstNan;
    std::optional<std::uint64_t> firstInfinity;
    std::optional<std::uint64_t> firstAbsent;
};

/// Numbers of one type, some of which may be absent: a thread was not reached, or memory could not be read.
/// The column does not own its bytes, so they must outlive it.
class NumberColumn {
public:
    /// `present` has a byte for each number, which is 0 for an absent one. It is empty when all are present.
    NumberColumn(const NumberType& type, std::string_view bytes, std::size_t stride, std::string_view present)
        : m_type(type), m_bytes(bytes), m_stride(stride), m_size((bytes.size() + stride - 1) / stride),
          m_present(present) {}
    NumberColumn(const Captured& captured, std::size_t column)
        : NumberColumn(captured.shape.types.at(column), captured.columns.at(column),
                       captured.shape.types.at(column).size, captured.reached) {}

    std::uint64_t size() const { return m_size; }
    bool isPresent(std::uint64_t index) const { return index < m_size && (m_present.empty() || m_present[index] != 0); }

    /// Fills `numbers` with the values from index `first` on. Integers of over 53 bits are rounded.
    void read(std::uint64_t first, std::span<double> numbers) const;
    double number(std::uint64_t index) const;
    /// Returns the shortest text that gives the value exactly.
    std::string text(std::uint64_t index) const;
    NumberSummary summarize() const;

    /// NumPy's name for the type: "float32".
    std::string typeName() const;
    /// Returns what a `.npy` file holds for an absent number: NaN, false, or the integer furthest from 0.
    std::string fillBytes() const;
    std::string fillText() const;

private:
    NumberType m_type;
    std::string_view m_bytes;
    std::size_t m_stride;
    std::uint64_t m_size;
    std::string_view m_present;
};

} // namespace warpglass::client
