#pragma once

#include "client/settings/Settings.h"

#include <QFont>

namespace warpglass::ui {

/// Sets the application's style, palette and, on a machine that has none, fonts.
void applyTheme(client::Theme theme);

QFont codeFont();

} // namespace warpglass::ui
