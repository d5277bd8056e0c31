#include "protocol/Json.h"

#include "base/Base64.h"
#include "protocol/JsonText.h"

#include <algorithm>

namespace warpglass::protocol {

bool isUtf8(std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }))
        return true;
    try {
        return !Json(bytes).dump().empty();
    } catch (const Json::type_error&) {
        return false;
    }
}

void encodeBytes(Json& json) {
    if (json.is_structured()) {
        for (auto& item : json)
            encodeBytes(item);
    } else if (const auto* text = json.get_ptr<const std::string*>(); text != nullptr && !isUtf8(*text)) {
        json = Json{{"base64", toBase64(*text)}};
    }
}

std::optional<std::string> decodeBytes(const Json& json) {
    const auto encoded = json.find("base64");
    if (encoded == json.end() || !encoded->is_string())
        return std::nullopt;
    return fromBase64(encoded->get_ref<const std::string&>());
}

Result<Json> parseJson(std::string_view text) {
    constexpr int deepestNesting = 64;
    // The parser's callback could check the depth, but with one, parsing takes time quadratic in an array's length.
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); at = skipToken(text, at)) {
        depth += text[at] == '[' || text[at] == '{' ? 1 : text[at] == ']' || text[at] == '}' ? -1 : 0;
        if (depth > deepestNesting)
            return badInput(concat("The JSON is nested deeper than ", deepestNesting, " levels."));
    }
    try {
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        if (const auto line = between(what, "at line ", ","); line && contains(what, "ill-formed UTF-8"))
            return badInput(concat("Line ", *line, " of the JSON is not UTF-8 text. Save it as UTF-8."));
        return badInput(concat("The JSON has a ", what.substr(what.find("] ") + 2, 200), "."));
    }
}

std::string printJson(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace warpglass::protocol
