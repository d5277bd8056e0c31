#include "client/CaptureColumn.h"

#include "core/Text.h"

#include <cmath>
#include <cstring>
#include <tuple>

namespace warpglass::client {
namespace {

using Kind = NumberType::Kind;

/// Calls `use` with a zero of the C++ type.
auto withType(const NumberType& type, const auto& use) {
    if (type.kind == Kind::Float)
        return type.size == 4 ? use(float{}) : use(double{});
    const bool isSigned = type.kind == Kind::Signed;
    switch (type.size) {
    case 1:
        return isSigned ? use(std::int8_t{}) : use(std::uint8_t{});
    case 2:
        return isSigned ? use(std::int16_t{}) : use(std::uint16_t{});
    case 4:
        return isSigned ? use(std::int32_t{}) : use(std::uint32_t{});
    default:
        return isSigned ? use(std::int64_t{}) : use(std::uint64_t{});
    }
}

template <typename Number>
Number elementOf(std::string_view bytes, std::uint64_t index) {
    Number number{};
    std::memcpy(&number, bytes.data() + index * sizeof number, sizeof number);
    return number;
}

std::string textOf(const NumberType& type, std::string_view bytes, std::uint64_t index) {
    if (type.kind == Kind::Bool)
        return bytes[index] != 0 ? "true" : "false";
    return withType(type, [&]<typename Number>(Number) {
        const auto number = elementOf<Number>(bytes, index);
        std::array<char, 32> text{};
        std::to_chars(text.data(), text.data() + text.size() - 1, number);
        return std::string(std::isnan(static_cast<double>(number)) ? "nan" : text.data());
    });
}

} // namespace

void CaptureColumn::read(std::uint64_t first, std::span<double> numbers) const {
    withType(m_type, [&]<typename Number>(Number) {
        for (std::size_t index = 0; index < numbers.size(); ++index)
            numbers[index] = static_cast<double>(elementOf<Number>(m_bytes, first + index));
    });
}

double CaptureColumn::number(std::uint64_t thread) const {
    double number = 0;
    read(thread, {&number, 1});
    return number;
}

std::string CaptureColumn::text(std::uint64_t thread) const {
    return textOf(m_type, m_bytes, thread);
}

CaptureSummary CaptureColumn::summarize() const {
    return withType(m_type, [this]<typename Number>(Number least) {
        CaptureSummary summary;
        Number greatest{};
        for (std::uint64_t thread = 0; thread < size(); ++thread) {
            if (!isReached(thread)) {
                summary.firstUnreached = summary.firstUnreached.value_or(thread);
                continue;
            }
            ++summary.reached;
            const auto number = elementOf<Number>(m_bytes, thread);
            if (const auto real = static_cast<double>(number); !std::isfinite(real)) {
                ++(std::isnan(real) ? summary.nans : summary.infinities);
                auto& first = std::isnan(real) ? summary.firstNan : summary.firstInfinity;
                first = first.value_or(thread);
                continue;
            }
            if (!summary.least || number < least)
                std::tie(summary.least, least) = std::pair(thread, number);
            if (!summary.greatest || number > greatest)
                std::tie(summary.greatest, greatest) = std::pair(thread, number);
        }
        return summary;
    });
}

std::string CaptureColumn::typeName() const {
    if (m_type.kind == Kind::Bool)
        return "bool";
    return concat(m_type.kind == Kind::Float ? "float" : m_type.kind == Kind::Signed ? "int" : "uint", 8 * m_type.size);
}

std::string CaptureColumn::fillBytes() const {
    return withType(m_type, [this]<typename Number>(Number) {
        using Limits = std::numeric_limits<Number>;
        const Number fill = m_type.kind == Kind::Bool ? Number{}
                            : Limits::has_quiet_NaN   ? Limits::quiet_NaN()
                            : Limits::is_signed       ? Limits::min()
                                                      : Limits::max();
        return std::string(reinterpret_cast<const char*>(&fill), sizeof fill);
    });
}

std::string CaptureColumn::fillText() const {
    return textOf(m_type, fillBytes(), 0);
}

} // namespace warpglass::client
