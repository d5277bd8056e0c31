#pragma once

#include "base/Text.h"
#include "support/Environment.h"

namespace warpglass::test {

inline int tourLine(const QString& mark) {
    return markedLine("tests/programs/host_tour.cpp", mark);
}

/// As a breakpoint is written.
inline std::string inTour(const QString& mark) {
    return concat("host_tour.cpp:", tourLine(mark));
}

} // namespace warpglass::test
