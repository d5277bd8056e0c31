#include "model/Remote.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass {

Status validate(const DebugServer& server) {
    const std::string_view address = server.address;
    const auto colon = address.rfind(':');
    const auto port = parseNumber<std::uint16_t>(address.substr(colon + 1));
    const auto host = address.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (colon == std::string_view::npos || port.value_or(0) == 0 ||
        !isHostName(bracketed ? host.substr(1, host.size() - 2) : host))
        return badInput(concat("cuda-gdbserver's address must be HOST:PORT, not \"", address, "\"."));
    if (server.sysroot.find_first_of("\r\n") != std::string::npos)
        return badInput("cuda-gdb cannot take a sysroot with a line break in its path.");
    return Done{};
}

bool isHostName(std::string_view name) {
    const auto fits = [](char each) { return isIdentifierCharacter(each) || contains(".-:%+", {&each, 1}); };
    return !name.empty() && !name.starts_with('-') && std::all_of(name.begin(), name.end(), fits);
}

} // namespace warpglass
