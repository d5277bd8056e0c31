#pragma once

#include "models/Colors.h"

#include <QFont>
#include <QRegularExpression>
#include <QVariant>

namespace warpglass::ui {

/// Spells each NaN in a value's text as "NaN", with no sign and no bits. A text with a string in it stays as it is.
inline QString withPlainNans(QString text) {
    static const QRegularExpression nan(R"(-?\bnan\(0x[0-9a-f]+\)|-?(?<![\w.<:])nan\b(?! =|\())");
    return text.contains('"') ? text : text.replace(nan, "NaN");
}

/// The style of a table cell, which shows whether its value was read, has changed or is out of date.
struct ValueLook {
    bool wasRead = true;
    bool isChanged = false;
    bool isStale = false;

    /// Answers the roles for colour, font and alignment, and returns nothing for other roles.
    QVariant data(int role) const {
        const bool isMarked = isChanged && wasRead && !isStale;
        if (role == Qt::ForegroundRole)
            return isStale || !wasRead ? colors().muted : isMarked ? colors().changed : QVariant();
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
        if (role != Qt::FontRole || !isMarked)
            return {};
        QFont font;
        font.setBold(true);
        return font;
    }
};

} // namespace warpglass::ui
