#pragma once

#include "base/SourcePath.h"
#include "protocol/EditorMessages.h"

#include <limits>

namespace warpglass::agent {

/// How an editor counts lines and columns and writes paths, as it said in its `initialize` request. This applies only
/// to the standard protocol's fields. Warpglass's own fields always hold paths, and count lines from 1.
class EditorFormat {
public:
    EditorFormat() = default;
    explicit EditorFormat(const protocol::dap::Initialize& request)
        : m_lineShift(request.linesStartAt1 ? 0 : 1), m_firstColumn(request.columnsStartAt1 ? 1 : 0),
          m_usesUris(request.pathFormat == "uri") {}

    int lineToEditor(int line) const { return line - m_lineShift; }
    int lineFromEditor(int line) const { return line < std::numeric_limits<int>::max() ? line + m_lineShift : line; }
    int firstColumn() const { return m_firstColumn; }

    /// Returns nothing for code that has no source file.
    std::optional<protocol::dap::Source> sourceOf(const std::string& file) const {
        if (file.empty())
            return std::nullopt;
        return protocol::dap::Source{m_usesUris ? uriOfPath(file) : file};
    }

private:
    int m_lineShift = 0;
    int m_firstColumn = 1;
    bool m_usesUris = false;
};

} // namespace warpglass::agent
