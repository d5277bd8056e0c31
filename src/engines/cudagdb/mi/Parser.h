#pragma once

#include "engines/cudagdb/mi/Record.h"

namespace warpglass::mi {

/// Parses one line. A damaged reply becomes an error reply, so that its command still ends; other damage is `Plain`.
Record parseLine(std::string_view line);

/// Cuts a byte stream into lines, however it arrives.
class LineSplitter {
public:
    std::vector<std::string> feed(std::string_view bytes);

private:
    std::string m_partial;
};

/// Quotes any text as one MI parameter.
std::string quote(std::string_view text);

} // namespace warpglass::mi
