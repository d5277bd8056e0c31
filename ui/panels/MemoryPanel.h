#pragma once

#include "models/MemoryModel.h"
#include "panels/Inspector.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace warpglass::ui {

/// Any memory, a page at a time.
class MemoryPanel final : public StopView {
    Q_OBJECT

public:
    explicit MemoryPanel(Inspector& inspector);

    void showMemory(const QString& expression);

private:
    QLayout* controls();
    void addCellActions();
    void readAlone() override;
    void markStale() override;
    void clear() override;
    void resizeEvent(QResizeEvent* event) override;
    void showBlock(MemoryBlock block);
    void turnTo(std::int64_t offset);
    void layOutColumns();

    MemoryModel m_model;
    QLineEdit* m_field;
    QComboBox* m_space;
    QComboBox* m_type;
    QLabel* m_place;
    QTableView* m_table;
    std::string m_expression;
    std::int64_t m_offset = 0;
};

} // namespace warpglass::ui
