#include "expr/NodeWalk.h"

#include <bit>

namespace warpglass::expr {
namespace {

/// The offsets of the links in a tree's node. Its header holds the root, the first node and the last in the same
/// places.
enum TreeLink : std::uint64_t { Parent = 8, Left = 16, Right = 24 };

constexpr int deepestTree = 128;

Error brokenLinks() {
    return badInput(std::string(damagedContainer));
}

} // namespace

Result<std::uint64_t> NodeWalk::linkAt(std::uint64_t address) {
    const auto bytes = m_thread.bytesAt({address}, sizeof address);
    if (!bytes)
        return bytes.error().kind == ErrorKind::BadInput ? brokenLinks() : bytes.error();
    std::uint64_t link = 0;
    std::memcpy(&link, bytes->data(), sizeof link);
    return link;
}

Status NodeWalk::startAt(bool isAtEnd) {
    WG_TRY(node, linkAt(m_header + (m_layout == NodeLayout::Tree ? std::uint64_t{Left} : 0) + (isAtEnd ? 8 : 0)));
    if (node == 0 || node == m_header)
        return brokenLinks();
    m_cursor = {isAtEnd ? m_length - 1 : 0, node};
    return Done{};
}

Result<std::uint64_t> NodeWalk::moveTo(std::uint64_t position) {
    if (position >= m_length)
        return badInput("The container has no element at that position.");
    const bool goesBack = m_layout != NodeLayout::Hash;
    const auto distance = position >= m_cursor.position ? position - m_cursor.position
                          : goesBack                    ? m_cursor.position - position
                                                        : m_length;
    const auto fromEnd = goesBack ? m_length - 1 - position : m_length;
    if (m_cursor.node == 0 || distance > std::min(position, fromEnd))
        WG_CHECK(startAt(fromEnd < position));
    while (m_cursor.position != position) {
        const bool isForward = position > m_cursor.position;
        WG_TRY(next, neighbour(isForward));
        if (next == 0 || next == m_header || next == m_cursor.landmark || next == m_cursor.node)
            return brokenLinks();
        m_cursor.landmark = m_layout == NodeLayout::Hash && std::has_single_bit(m_cursor.position + 1)
                                ? m_cursor.node
                                : m_cursor.landmark;
        m_cursor.position = isForward ? m_cursor.position + 1 : m_cursor.position - 1;
        m_cursor.node = next;
    }
    return m_cursor.node;
}

Result<std::uint64_t> NodeWalk::neighbour(bool isForward) {
    if (m_layout != NodeLayout::List)
        return m_layout == NodeLayout::Tree ? neighbourInTree(isForward) : linkAt(m_cursor.node);
    WG_TRY(next, linkAt(m_cursor.node + (isForward ? 0 : 8)));
    WG_TRY(back, linkAt(next + (isForward ? 8 : 0)));
    return back == m_cursor.node ? Result(next) : brokenLinks();
}

Result<std::uint64_t> NodeWalk::neighbourInTree(bool isForward) {
    const auto [ahead, behind] = isForward ? std::pair(Right, Left) : std::pair(Left, Right);
    auto node = m_cursor.node;
    WG_TRY(child, linkAt(node + ahead));
    const bool descends = child != 0;
    for (int depth = 0; depth < deepestTree; ++depth) {
        WG_TRY(parent, linkAt((descends ? child : node) + Parent));
        if (descends) {
            WG_TRY(further, linkAt(child + behind));
            if (parent != node || further == 0)
                return parent == node ? Result(child) : brokenLinks();
            node = std::exchange(child, further);
        } else {
            WG_TRY(sibling, linkAt(parent + behind));
            if (sibling == node || parent == m_header)
                return parent;
            node = parent;
        }
    }
    return brokenLinks();
}

} // namespace warpglass::expr
