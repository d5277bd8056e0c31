#pragma once

#include "models/Colors.h"

#include <QFont>
#include <QVariant>

namespace warpglass::ui {

/// How a cell of a table shows what is known of its value.
struct ValueLook {
    bool wasRead = true;
    bool isChanged = false;
    bool isStale = false;

    /// For the roles of colour, font and alignment; nothing for the others.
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
