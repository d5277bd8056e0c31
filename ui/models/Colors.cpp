#include "models/Colors.h"

#include <QGuiApplication>
#include <QPalette>

namespace warpglass::ui {
namespace {

Colors themeColors(bool isDark) {
    const auto pick = [isDark](QRgb light, QRgb dark) { return QColor(isDark ? dark : light); };
    return {.muted = pick(0x6B7380, 0x929BA8),
            .accent = pick(0x1F66D1, 0x69A8FF),
            .good = pick(0x1B8A3C, 0x55C672),
            .caution = pick(0x8F5B00, 0xF0BE4F),
            .cautionBackground = pick(0xFFF1CC, 0x473A16),
            .danger = pick(0xCE2431, 0xFF6B72),
            .dangerBackground = pick(0xFFE1E1, 0x522429),
            .infoBackground = pick(0xE2EEFF, 0x1F3552),
            .changed = pick(0xC2185B, 0xFF8AB8),
            .currentLine = pick(0xFFF3B8, 0x4A4219),
            .callerLine = pick(0xDDF3DF, 0x223F2A),
            .marker = pick(0xF2B705, 0xFFCE33),
            .bar = pick(0xBFD9FA, 0x2A4A73),
            .keyword = pick(0x1749C4, 0x7FB2FF),
            .cudaWord = pick(0x0A7A62, 0x55D6B2),
            .comment = pick(0x6B7785, 0x8893A1),
            .literal = pick(0xA6390F, 0xF0A47C),
            .number = pick(0x7B33B8, 0xCFA6FA),
            .directive = pick(0x8A5A00, 0xE0BC6A)};
}

} // namespace

const Colors& colors() {
    static const Colors light = themeColors(false);
    static const Colors dark = themeColors(true);
    return QGuiApplication::palette().color(QPalette::Base).lightness() < 128 ? dark : light;
}

} // namespace warpglass::ui
