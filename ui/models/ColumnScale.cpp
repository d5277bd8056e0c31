#include "models/ColumnScale.h"

#include "base/Text.h"

#include <algorithm>
#include <cmath>

namespace warpglass::ui {

std::optional<double> numericValue(std::string_view text) {
    if (text == "true" || text == "false")
        return text == "true" ? 1 : 0;
    const auto word = text.substr(0, text.find(' '));
    const auto rest = text.substr(word.size());
    if (!rest.empty() && !rest.starts_with(" '") && !rest.starts_with(" <"))
        return std::nullopt;
    if (word.starts_with("0x")) {
        const auto address = parseHex(word);
        return address ? std::optional(static_cast<double>(*address)) : std::nullopt;
    }
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

ColumnScale::ColumnScale(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty())
        return;
    std::sort(values.begin(), values.end());
    const double lowerQuartile = values[values.size() / 4];
    const double upperQuartile = values[values.size() * 3 / 4];
    const double reach = 3 * (upperQuartile - lowerQuartile);
    auto first = std::lower_bound(values.begin(), values.end(), lowerQuartile - reach);
    auto end = std::upper_bound(values.begin(), values.end(), upperQuartile + reach);
    if (std::ssize(values) - (end - first) > std::ssize(values) / 8) {
        first = values.begin();
        end = values.end();
    }
    m_least = *first;
    m_greatest = *(end - 1);
}

Anomaly ColumnScale::anomalyOf(double value) const {
    if (!std::isfinite(value))
        return Anomaly::NotFinite;
    return value < m_least ? Anomaly::Low : value > m_greatest ? Anomaly::High : Anomaly::None;
}

std::optional<double> ColumnScale::fractionOf(double value) const {
    if (anomalyOf(value) != Anomaly::None || m_least == m_greatest)
        return std::nullopt;
    return (value / 2 - m_least / 2) / (m_greatest / 2 - m_least / 2);
}

} // namespace warpglass::ui
