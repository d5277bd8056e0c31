#pragma once

#include "expr/Evaluator.h"
#include "expr/Library.h"

namespace warpglass::expr {

/// Walks the nodes of one of libstdc++'s lists, trees or hash tables. Links that make no sense end it with an error.
class NodeWalk {
public:
    NodeWalk(ThreadState& thread, NodeLayout layout, std::uint64_t header, std::uint64_t length, NodeCursor& cursor)
        : m_thread(thread), m_layout(layout), m_header(header), m_length(length), m_cursor(cursor) {}

    /// Returns the node at a position, which it reaches from the current node or from the nearer end.
    Result<std::uint64_t> moveTo(std::uint64_t position);

private:
    Result<std::uint64_t> linkAt(std::uint64_t address);
    Status startAt(bool isAtEnd);
    Result<std::uint64_t> neighbour(bool isForward);
    Result<std::uint64_t> neighbourInTree(bool isForward);

    ThreadState& m_thread;
    NodeLayout m_layout;
    std::uint64_t m_header;
    std::uint64_t m_length;
    NodeCursor& m_cursor;
};

} // namespace warpglass::expr
