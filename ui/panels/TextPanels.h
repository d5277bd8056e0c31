#pragma once

#include "client/session/DebugSession.h"

#include <QWidget>

namespace warpglass::ui {

class HistoryEdit;
class Transcript;

/// Output above, and a line to type in below.
class TextPanel : public QWidget {
    Q_OBJECT
protected:
    TextPanel(const char* name, const QString& placeholder);

    Transcript* transcript() const { return m_transcript; }
    HistoryEdit* input() const { return m_input; }

private:
    Transcript* m_transcript;
    HistoryEdit* m_input;
};

/// The program's own terminal.
class TerminalPanel final : public TextPanel {
    Q_OBJECT
public:
    explicit TerminalPanel(client::DebugSession& session);
};

/// cuda-gdb's own commands and remarks.
class ConsolePanel final : public TextPanel {
    Q_OBJECT
public:
    explicit ConsolePanel(client::DebugSession& session);
};

} // namespace warpglass::ui
