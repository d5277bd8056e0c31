#include "panels/RegistersPanel.h"

#include <QHeaderView>

namespace warpglass::ui {

RegistersPanel::RegistersPanel(Inspector& inspector) : StopView(inspector) {
    tightColumn(this, {controlRow({m_scope, m_kinds, m_format, freeSpace}), m_table});
    setFocusProxy(m_table);
    for (auto* box : {m_scope, m_kinds})
        connect(box, &QComboBox::activated, this, &RegistersPanel::requestRefresh);
    connect(m_format, &QComboBox::activated, this,
            [this](int index) { m_model.setFormat(static_cast<RegisterModel::Format>(index)); });
    clear();
}

bool RegistersPanel::prepare(SnapshotRequest& request) {
    request.registers = m_scope->currentIndex() == 0 ? LaneScope::Thread : LaneScope::Warp;
    return true;
}

void RegistersPanel::present(const Snapshot& snapshot) {
    using enum RegisterKind;
    const std::array<std::vector<RegisterKind>, 3> shown{
        {{General, Address}, {Predicate, UniformPredicate}, {Uniform, UniformPredicate}}};
    auto registers = snapshot.registers;
    if (const auto choice = static_cast<std::size_t>(m_kinds->currentIndex()); choice > 0)
        std::erase_if(registers,
                      [&](const Register& each) { return std::ranges::count(shown.at(choice - 1), each.kind) == 0; });
    m_model.setRegisters(std::move(registers), session().revision(), session().focus());
    m_format->setVisible(m_model.isOfWarp());
    const int width = m_table->fontMetrics().horizontalAdvance('0') * (session().focus().gpu ? 31 : 46) / 2;
    m_table->horizontalHeader()->setDefaultSectionSize(width);
    // A GPU thread's three formats get widths that fit side by side. A float that is cut off would lose its exponent.
    m_table->setColumnWidth(1, m_model.isOfWarp() || !session().focus().gpu ? width : width * 25 / 31);
    m_table->setColumnWidth(2, m_model.isOfWarp() || !session().focus().gpu ? width : width - 4);
    setEmptyText(m_table, tr("The host has no such registers."));
}

void RegistersPanel::markStale() {
    m_model.markStale();
}

void RegistersPanel::clear() {
    m_model.setRegisters({}, session().revision(), {});
    m_format->hide();
    setEmptyText(m_table, idleText(tr("the registers")));
}

} // namespace warpglass::ui
