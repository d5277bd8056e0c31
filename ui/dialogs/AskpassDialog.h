#pragma once

#include <QString>

namespace warpglass::ui {

/// Our askpass mode: shows ssh's question, and writes the answer on standard output and nowhere else.
/// Returns the exit status.
int answerSsh(const QString& prompt);

} // namespace warpglass::ui
