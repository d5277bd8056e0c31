#include "models/RegisterModel.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "model/Numbers.h"
#include "models/ValueLook.h"

namespace warpglass::ui {
namespace {

using Format = RegisterModel::Format;

bool isPredicate(const Register& each) {
    return each.kind == RegisterKind::Predicate || each.kind == RegisterKind::UniformPredicate;
}

QString textOf(const Register& each, std::uint64_t bits, Format format, unsigned size) {
    if (isPredicate(each))
        return bits != 0 ? "true" : "false";
    if (format == Format::Hex || each.kind == RegisterKind::Address)
        return "0x" + QString::number(bits, 16).rightJustified(8, '0');
    const auto kind = format == Format::Float ? NumberType::Kind::Float : NumberType::Kind::Signed;
    return qt(numberText({kind, size}, reinterpret_cast<const char*>(&bits)));
}

} // namespace

void RegisterModel::setRegisters(std::vector<Register> registers, unsigned revision, const Focus& focus) {
    const bool isAlike = registers.size() == m_registers.size() && !registers.empty() &&
                         registers.front().values.size() == m_registers.front().values.size();
    if (!isAlike)
        beginResetModel();
    m_registers = std::move(registers);
    m_onGpu = focus.gpu.has_value();
    m_isStale = false;
    const auto position = m_onGpu ? static_cast<unsigned>(flatten(focus.gpu->thread, focus.gpu->kernel.blockDim)) : 0;
    m_focusedLane = position % lanesPerWarp;
    // Registers belong to the thread, so they are compared across functions and the function's name is left out.
    m_changes.setContext(revision, {focus.gpu, focus.hostThread, {.level = m_onGpu ? 0 : focus.frame.level}});
    m_changed.clear();
    for (const auto& each : m_registers) {
        auto thread = isOfWarp() ? position - m_focusedLane : position;
        m_changed.emplace_back();
        for (const auto& value : each.values)
            m_changed.back().push_back(m_changes.note({thread++}, each.name, {ValueState::Read, value}));
    }
    isAlike ? notifyAllChanged(Qt::Horizontal) : endResetModel();
}

void RegisterModel::setFormat(Format format) {
    m_format = format;
    notifyAllChanged(Qt::Horizontal);
}

void RegisterModel::markStale() {
    m_isStale = true;
    notifyAllChanged(Qt::Horizontal);
}

QVariant RegisterModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const auto row = static_cast<std::size_t>(index.row());
    const auto lane = isOfWarp() ? static_cast<std::size_t>(index.column()) : 0;
    const auto& each = m_registers[row];
    const auto bits = lane < each.values.size() ? parseHex(each.values[lane]) : std::nullopt;
    const bool isChanged = bits && m_changed[row][lane];
    if (role == Qt::ToolTipRole && !bits)
        return tr("It was not read: the lane has exited, or this frame has not kept it.");
    if (role != Qt::DisplayRole)
        return ValueLook{bits.has_value(), isChanged, m_isStale}.data(role);
    if (!isOfWarp() && index.column() > 0 && (isPredicate(each) || each.kind == RegisterKind::Address))
        return {};
    return bits ? textOf(each, *bits, isOfWarp() ? m_format : static_cast<Format>(index.column()), m_onGpu ? 4 : 8)
                : "??";
}

QVariant RegisterModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole)
        return {};
    if (orientation == Qt::Vertical)
        return qt(m_registers.at(static_cast<std::size_t>(section)).name);
    if (!isOfWarp())
        return QStringList{tr("Hex"), tr("Integer"), tr("Float")}.value(section);
    return (std::cmp_equal(section, m_focusedLane) ? tr("▸ lane %1") : tr("lane %1")).arg(section);
}

} // namespace warpglass::ui
