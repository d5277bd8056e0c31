#include "protocol/Json.h"

#include "core/Text.h"
#include "protocol/JsonText.h"

namespace warpglass::protocol {

Result<Json> parseJson(std::string_view text) {
    constexpr int deepestNesting = 64;
    // Not through the parser's callback, with which its time grows with the square of an array's length.
    if (isNestedDeeperThan(text, deepestNesting))
        return badInput(concat("The JSON is nested deeper than ", deepestNesting, " levels."));
    try {
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        return badInput(concat("The JSON has a ", what.substr(what.find("] ") + 2, 200), "."));
    }
}

std::string printJson(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace warpglass::protocol
