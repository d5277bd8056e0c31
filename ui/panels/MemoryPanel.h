#pragma once

#include "models/MemoryModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

/// Shows and edits memory of any address space, one page at a time.
class MemoryPanel final : public StopView {
    Q_OBJECT

public:
    explicit MemoryPanel(Inspector& inspector);

    void showMemory(const QString& expression);

private:
    QLayout* controls();
    void addCellActions();
    void readSeparately() override;
    void markStale() override;
    void clear() override;
    void resizeEvent(QResizeEvent* event) override;
    void showBlock(MemoryBlock block);
    void showOffset(std::int64_t offset);
    void layOutColumns();

    MemoryModel m_model;
    QLineEdit* m_field = lineEdit("memoryAddress", tr("A pointer, an array or an address"));
    QComboBox* m_space = choiceBox("memorySpace", tr("Memory"), {tr("Its own memory")});
    QComboBox* m_type = choiceBox("memoryType", tr("Type"), {tr("Its own type"), tr("Hex bytes")});
    QLabel* m_place = plainLabel({}, "memoryPlace");
    QTableView* m_table = numberTable("memory", &m_model);
    std::string m_expression;
    std::int64_t m_offset = 0;
};

} // namespace warpglass::ui
