#pragma once

#include "models/CodeModel.h"
#include "panels/Inspector.h"

class QLabel;
class QPushButton;
class QTreeView;

namespace warpglass::ui {

class SourceArea;

/// The focused function's machine code. While it is in front, steps are by instruction.
class DisassemblyPage final : public StopPage {
    Q_OBJECT

public:
    DisassemblyPage(Inspector& inspector, SourceArea& sources);

private:
    void addRowActions();
    void readAlone() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void read(std::optional<std::uint64_t> address);
    void showCode(const Disassembly& code);
    void refreshMarks();
    /// The one that is on the current row, or else a new one for it.
    std::optional<Breakpoint> breakpointAtCursor() const;
    void toggleBreakpoint();

    SourceArea& m_sources;
    CodeModel m_model;
    QLabel* m_title;
    QPushButton* m_earlier;
    QPushButton* m_later;
    QTreeView* m_view;
    std::uint64_t m_errorAddress = 0;
    bool m_isStale = true;
};

} // namespace warpglass::ui
