#include "client/export/NumberColumn.h"

#include "base/Text.h"

#include <cmath>
#include <limits>
#include <tuple>

namespace warpglass::client {

using Kind = NumberType::Kind;

void NumberColumn::read(std::uint64_t first, std::span<double> numbers) const {
    decodeNumbers(m_type, m_bytes.data() + first * m_stride, m_stride, numbers);
}

double NumberColumn::number(std::uint64_t index) const {
    double number = 0;
    read(index, {&number, 1});
    return number;
}

std::string NumberColumn::text(std::uint64_t index) const {
    return numberText(m_type, m_bytes.data() + index * m_stride);
}

NumberSummary NumberColumn::summarize() const {
    return withNativeType(m_type, [this, count = size()]<typename Number>(Number least) {
        NumberSummary summary;
        Number greatest{};
        for (std::uint64_t index = 0; index < count; ++index) {
            if (!m_present.empty() && m_present[index] == 0) {
                summary.firstAbsent = summary.firstAbsent.value_or(index);
                continue;
            }
            ++summary.present;
            const auto number = loadNumber<Number>(m_type, m_bytes.data() + index * m_stride);
            if (const auto real = static_cast<double>(number); !std::isfinite(real)) {
                ++(std::isnan(real) ? summary.nans : summary.infinities);
                auto& first = std::isnan(real) ? summary.firstNan : summary.firstInfinity;
                first = first.value_or(index);
                continue;
            }
            if (!summary.least || number < least)
                std::tie(summary.least, least) = std::pair(index, number);
            if (!summary.greatest || number > greatest)
                std::tie(summary.greatest, greatest) = std::pair(index, number);
        }
        return summary;
    });
}

std::string NumberColumn::typeName() const {
    if (m_type.kind == Kind::Bool || m_type.kind > Kind::Float)
        return nameOf({m_type});
    return concat(m_type.kind == Kind::Signed     ? "int"
                  : m_type.kind == Kind::Unsigned ? "uint"
                                                  : "float",
                  8 * m_type.size);
}

std::string NumberColumn::fillBytes() const {
    const auto text = withNativeType(m_type, [this]<typename Number>(Number) -> std::string {
        using Limits = std::numeric_limits<Number>;
        if constexpr (Limits::has_quiet_NaN)
            return "nan";
        else
            return m_type.kind == Kind::Bool ? "0" : concat(Limits::is_signed ? Limits::min() : Limits::max());
    });
    return *encodeElement({m_type}, text);
}

std::string NumberColumn::fillText() const {
    return numberText(m_type, fillBytes().data());
}

} // namespace warpglass::client
