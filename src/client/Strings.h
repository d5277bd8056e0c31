#pragma once

#include <QStringList>

#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList qt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const auto& text : texts)
        list << qt(text);
    return list;
}

} // namespace warpglass
