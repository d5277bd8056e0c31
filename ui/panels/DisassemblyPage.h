#pragma once

#include "models/CodeModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

class SourceArea;

/// Shows the focused function's machine code. While this page is in front, each step moves by one instruction.
class DisassemblyPage final : public StopPage {
    Q_OBJECT

public:
    DisassemblyPage(Inspector& inspector, SourceArea& sources);

private:
    void addRowActions();
    void readSeparately() override { read(std::nullopt); }
    void present(const Snapshot& snapshot) override;
    void markStale() override;
    void clear() override;
    void read(std::optional<std::uint64_t> address);
    void showCode(const Disassembly& code);
    void refreshMarks();
    /// Returns the breakpoint on the current row, or else a new breakpoint for that instruction.
    std::optional<Breakpoint> breakpointAtCursor() const;
    void toggleBreakpoint();

    SourceArea& m_sources;
    CodeModel m_model;
    QLabel* m_title = plainLabel({}, "codeTitle");
    QPushButton* m_earlier;
    QPushButton* m_later;
    QTreeView* m_view = flatList("code", &m_model);
    std::uint64_t m_errorAddress = 0;
    bool m_isStale = true;
};

} // namespace warpglass::ui
