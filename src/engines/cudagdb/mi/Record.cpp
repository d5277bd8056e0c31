#include "engines/cudagdb/mi/Record.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::mi {

bool Value::has(std::string_view itemName) const {
    return std::ranges::find(items, itemName, &Value::name) != items.end();
}

const Value& Value::operator[](std::string_view itemName) const {
    static const Value missing;
    const auto found = std::ranges::find(items, itemName, &Value::name);
    return found == items.end() ? missing : *found;
}

int Value::toInt() const {
    return parseNumber<int>(text).value_or(0);
}

} // namespace warpglass::mi
