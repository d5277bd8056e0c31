#include "models/Colors.h"

#include <QGuiApplication>
#include <QPalette>

namespace warpglass::ui {

const Colors& colors() {
    static const Colors light{.muted = 0x6B7380,
                              .accent = 0x1F66D1,
                              .good = 0x1B8A3C,
                              .caution = 0x8F5B00,
                              .cautionBackground = 0xFFF1CC,
                              .danger = 0xCE2431,
                              .dangerBackground = 0xFFE1E1,
                              .infoBackground = 0xE2EEFF,
                              .changed = 0xC2185B,
                              .currentLine = 0xFFF3B8,
                              .callerLine = 0xDDF3DF,
                              .marker = 0xF2B705,
                              .bar = 0xBFD9FA,
                              .keyword = 0x1749C4,
                              .cudaWord = 0x0A7A62,
                              .comment = 0x6B7785,
                              .literal = 0xA6390F,
                              .number = 0x7B33B8,
                              .directive = 0x8A5A00};
    static const Colors dark{.muted = 0x929BA8,
                             .accent = 0x69A8FF,
                             .good = 0x55C672,
                             .caution = 0xF0BE4F,
                             .cautionBackground = 0x473A16,
                             .danger = 0xFF6B72,
                             .dangerBackground = 0x522429,
                             .infoBackground = 0x1F3552,
                             .changed = 0xFF8AB8,
                             .currentLine = 0x4A4219,
                             .callerLine = 0x223F2A,
                             .marker = 0xFFCE33,
                             .bar = 0x2A4A73,
                             .keyword = 0x7FB2FF,
                             .cudaWord = 0x55D6B2,
                             .comment = 0x8893A1,
                             .literal = 0xF0A47C,
                             .number = 0xCFA6FA,
                             .directive = 0xE0BC6A};
    return QGuiApplication::palette().color(QPalette::Base).lightness() < 128 ? dark : light;
}

} // namespace warpglass::ui
