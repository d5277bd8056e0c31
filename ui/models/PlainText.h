#pragma once

#include <QString>

namespace warpglass::ui {

/// Qt guesses whether a tooltip is HTML. This makes any text show as it is.
inline QString plainToolTip(const QString& text) {
    constexpr qsizetype longest = 1500;
    if (text.isEmpty())
        return {};
    return QString("<p style='white-space:%1'>%2</p>")
        .arg(text.size() > 70 ? "pre-wrap" : "pre",
             (text.size() > longest ? text.left(longest) + "…" : text).toHtmlEscaped());
}

/// Escapes text for a button, tab or menu, where & would otherwise mark a shortcut.
inline QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

} // namespace warpglass::ui
