#pragma once

#include "engines/cudagdb/mi/Record.h"

namespace warpglass::mi {

/// Never fails. A damaged reply becomes an error reply, so that its command still ends; other damage becomes `Plain`.
Record parseLine(std::string_view line);

/// Cuts a byte stream into lines, however it arrives.
class LineSplitter {
public:
    std::vector<std::string> feed(std::string_view bytes);

private:
    std::string m_partial;
};

/// Writes a text as one MI parameter, whatever it holds.
std::string quote(std::string_view text);

} // namespace warpglass::mi
