#pragma once

#include "core/Capture.h"

#include <span>

namespace warpglass::client {

struct CaptureSummary {
    std::uint64_t reached = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    /// Threads, by their position in the capture. The least and the greatest are of the finite values.
    std::optional<std::uint64_t> least;
    std::optional<std::uint64_t> greatest;
    std::optional<std::uint64_t> firstNan;
    std::optional<std::uint64_t> firstInfinity;
    std::optional<std::uint64_t> firstUnreached;
};

/// The values of one expression in a capture, which must outlive it.
class CaptureColumn {
public:
    CaptureColumn(const Captured& captured, std::size_t column)
        : m_captured(captured), m_type(captured.shape.types.at(column)), m_bytes(captured.columns.at(column)) {}

    std::uint64_t size() const { return m_captured.reached.size(); }
    bool isReached(std::uint64_t thread) const { return m_captured.reached[thread] != 0; }
    /// From a thread on, as many as fit. Integers of over 53 bits are rounded.
    void read(std::uint64_t first, std::span<double> numbers) const;
    double number(std::uint64_t thread) const;
    /// Exact, and as short as that allows.
    std::string text(std::uint64_t thread) const;
    CaptureSummary summarize() const;

    /// NumPy's name for the type: "float32".
    std::string typeName() const;
    /// What stands in a `.npy` file for a thread that was not reached: NaN, false, or the integer furthest from 0.
    std::string fillBytes() const;
    std::string fillText() const;

private:
    const Captured& m_captured;
    NumberType m_type;
    std::string_view m_bytes;
};

} // namespace warpglass::client
