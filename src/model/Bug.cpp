#include "model/Bug.h"

#include "base/Text.h"

#include <map>

namespace warpglass {

std::optional<std::string> asArithmetic(std::string_view operation, const std::string& left, const std::string& right) {
    static const std::map<std::string_view, std::string_view> signs{
        {"add", " + "}, {"sub", " - "}, {"mul", " * "}, {"div", " / "}};
    const auto sign = signs.find(operation);
    if (sign == signs.end())
        return std::nullopt;
    return concat(left, sign->second, right.starts_with('-') ? concat("(", right, ")") : right);
}

std::string describe(const CheckSummary& checks) {
    if (checks.hasCheckedNothing())
        return checks.unchecked.empty() ? "Nothing was checked, because no kernel was launched."
                                        : concat("Nothing was checked: ", counted(checks.unchecked.size(), "kernel"),
                                                 " ran with no checks.");
    return concat(checks.culprit ? "" : "The checks found no bad operation. ", counted(checks.checkedKernels, "kernel"),
                  " had checks", checks.unchecked.empty() ? "" : concat(", and ", checks.unchecked.size(), " had none"),
                  ".");
}

} // namespace warpglass
