#pragma once

#include <QString>

namespace warpglass::ui {

/// Acts as ssh's askpass program: shows its question, and writes the answer to standard output and nowhere else.
/// Returns the exit status.
int answerSsh(const QString& prompt);

} // namespace warpglass::ui
