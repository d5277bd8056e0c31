#include "engines/cudagdb/mi/Record.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::mi {

bool Value::has(std::string_view itemName) const {
    return std::any_of(items.begin(), items.end(), [&](const Value& item) { return item.name == itemName; });
}

const Value& Value::operator[](std::string_view itemName) const {
    static const Value missing;
    const auto found =
        std::find_if(items.begin(), items.end(), [&](const Value& item) { return item.name == itemName; });
    return found == items.end() ? missing : *found;
}

int Value::toInt() const {
    return parseNumber<int>(text).value_or(0);
}

} // namespace warpglass::mi
