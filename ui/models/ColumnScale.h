#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace warpglass::ui {

/// Reads what cuda-gdb prints for integers, floats, booleans, characters and pointers, whatever the locale.
std::optional<double> numericValue(std::string_view text);

enum class Oddity { None, Low, High, NotFinite };

/// How the numbers of one column compare.
class ColumnScale {
public:
    ColumnScale() = default;
    explicit ColumnScale(std::vector<double> values);

    /// An outlier lies over three interquartile ranges outside the middle half, and has few others for company.
    Oddity oddityOf(double value) const;
    /// From 0 to 1 between the least and greatest ordinary values. Nothing when those are equal.
    std::optional<double> fractionOf(double value) const;

private:
    double m_least = 0;
    double m_greatest = 0;
};

} // namespace warpglass::ui
