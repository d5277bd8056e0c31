#pragma once

#include <QString>

namespace warpglass::client {

/// Quotes a field where needed. Text that a spreadsheet would run as a formula gets an apostrophe, unless `isNumber`.
inline QString csvField(QString text, QChar separator, bool isNumber = false) {
    if (!isNumber && !text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front()))
        text.prepend('\'');
    // A semicolon separates fields in many countries' spreadsheets.
    const auto needsQuotes = [&](QChar each) { return each == separator || QStringView(u"\";\n\r").contains(each); };
    return std::any_of(text.begin(), text.end(), needsQuotes) ? '"' + text.replace('"', "\"\"") + '"' : text;
}

} // namespace warpglass::client
