#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace warpglass::ui {

/// Reads what cuda-gdb prints for integers, floats, booleans, characters and pointers, whatever the locale.
std::optional<double> numericValue(std::string_view text);

enum class Anomaly { None, Low, High, NotFinite };

/// The range of one Warp Watch column's numbers, from which its bars are sized and its outliers are found.
class ColumnScale {
public:
    ColumnScale() = default;
    explicit ColumnScale(std::vector<double> values);

    /// An outlier lies more than three interquartile ranges outside the middle half of the values. If more than an
    /// eighth of the values lie that far out, none counts as an outlier.
    Anomaly anomalyOf(double value) const;
    /// Scales a value from 0 to 1 over the ordinary values. Returns nothing for an anomaly, or if they are all equal.
    std::optional<double> fractionOf(double value) const;

private:
    double m_least = 0;
    double m_greatest = 0;
};

} // namespace warpglass::ui
