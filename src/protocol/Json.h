#pragma once

#include "base/Text.h"
#include "model/Coordinates.h"
#include "protocol/Payload.h"

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

/// Converts structs to and from JSON, going by one list of fields for both directions.
/// Missing fields keep their defaults and unknown ones are ignored; a value of the wrong kind is refused by its path.
namespace warpglass::protocol {

using Json = nlohmann::json;

template <typename Struct>
struct Fields;

template <typename Enum>
struct Names;

#define WG_VISIT_FIELD(field) visit(#field, value.field);

#define WG_FIELDS(Struct, ...)                                                                                         \
    template <>                                                                                                        \
    struct Fields<Struct> {                                                                                            \
        static void each(auto& value, auto&& visit) {                                                                  \
            NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WG_VISIT_FIELD, __VA_ARGS__))                                     \
        }                                                                                                              \
    }

/// A packed struct is sent as a list without field names, as it comes in thousands. New fields may only go at its end.
template <typename Struct>
constexpr bool isPacked = false;

#define WG_PACKED_FIELDS(Struct, ...)                                                                                  \
    template <>                                                                                                        \
    inline constexpr bool isPacked<Struct> = true;                                                                     \
    WG_FIELDS(Struct, __VA_ARGS__)

#define WG_NAMES(Enum, ...)                                                                                            \
    template <>                                                                                                        \
    struct Names<Enum> {                                                                                               \
        using enum Enum;                                                                                               \
        static constexpr auto all = std::to_array<std::pair<Enum, std::string_view>>({__VA_ARGS__});                   \
    }

/// Instantiates `encode` and `decode` for a message that has no fields, or whose fields are listed elsewhere.
#define WG_MESSAGE(Struct)                                                                                             \
    template Payload encode(const Struct&);                                                                            \
    template Result<Struct> decode(const Payload&)

#define WG_MESSAGE_FIELDS(Struct, ...)                                                                                 \
    WG_FIELDS(Struct, __VA_ARGS__);                                                                                    \
    WG_MESSAGE(Struct)

template <typename T>
concept NamedEnum = requires {
    Names<T>::all;
};

template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T>
concept StringMap = std::same_as<T, std::map<std::string, typename T::mapped_type>>;

template <typename T>
concept Coordinates = std::same_as<T, BlockIdx> || std::same_as<T, ThreadIdx> || std::same_as<T, Extent>;

struct Mismatch {
    std::string path;
    std::string expected;
};

/// A JSON string can hold only Unicode, while an argument, a path or a variable may hold any bytes.
/// This replaces each string that is not UTF-8 with the object `{"base64": "…"}`, which `fromJson` takes for a string.
void encodeBytes(Json& json);
/// Returns the bytes of an object that `encodeBytes` has made, or nothing for any other JSON.
std::optional<std::string> decodeBytes(const Json& json);

template <NamedEnum Enum>
std::string_view nameIn(Enum value) {
    for (const auto& [each, name] : Names<Enum>::all) {
        if (each == value)
            return name;
    }
    return {};
}

template <typename T>
Json toJson(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
        return value;
    } else if constexpr (NamedEnum<T>) {
        return nameIn(value);
    } else if constexpr (std::is_enum_v<T>) {
        return static_cast<std::underlying_type_t<T>>(value);
    } else if constexpr (Optional<T>) {
        return value ? toJson(*value) : Json();
    } else if constexpr (Coordinates<T>) {
        return Json::array({value.x, value.y, value.z});
    } else if constexpr (StringMap<T>) {
        auto object = Json::object();
        for (const auto& [name, item] : value)
            object[name] = toJson(item);
        return object;
    } else if constexpr (std::ranges::range<T>) {
        auto array = Json::array();
        for (const auto& item : value)
            array.push_back(toJson(item));
        return array;
    } else if constexpr (isPacked<T>) {
        auto array = Json::array();
        Fields<T>::each(value, [&](const char*, const auto& field) { array.push_back(toJson(field)); });
        return array;
    } else if constexpr (std::is_empty_v<T>) {
        return Json::object();
    } else {
        auto object = Json::object();
        Fields<T>::each(value, [&](const char* name, const auto& field) {
            if (auto json = toJson(field); !json.is_null())
                object[name] = std::move(json);
        });
        return object;
    }
}

template <typename T>
std::optional<Mismatch> fromJson(const Json& json, T& value);

template <typename T>
std::optional<Mismatch> scalarFromJson(const Json& json, T& value) {
    if constexpr (std::same_as<T, bool>) {
        if (!json.is_boolean())
            return Mismatch{"", "true or false"};
    } else if constexpr (std::same_as<T, std::string>) {
        if (auto bytes = decodeBytes(json)) {
            value = std::move(*bytes);
            return std::nullopt;
        }
        if (!json.is_string())
            return Mismatch{"", "a string"};
    } else {
        const bool fits = json.is_number_unsigned()
                              ? std::in_range<T>(json.get<std::uint64_t>())
                              : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
        if (!fits)
            return Mismatch{"", std::is_signed_v<T> ? "a whole number" : "a whole number from 0"};
    }
    json.get_to(value);
    return std::nullopt;
}

template <NamedEnum Enum>
std::optional<Mismatch> enumFromJson(const Json& json, Enum& value) {
    std::vector<std::string> names;
    for (const auto& [each, name] : Names<Enum>::all) {
        if (json.is_string() && json.get_ref<const std::string&>() == name) {
            value = each;
            return std::nullopt;
        }
        names.emplace_back(name);
    }
    return Mismatch{"", "one of " + join(names, ", ")};
}

template <typename T>
std::optional<Mismatch> rangeFromJson(const Json& json, T& value) {
    if constexpr (requires { value.resize(0); })
        value.resize(json.size());
    if (!json.is_array() || json.size() != value.size())
        return Mismatch{"", json.is_array() ? concat("a list of ", value.size()) : "a list"};
    for (std::size_t index = 0; index < value.size(); ++index) {
        if (const auto mismatch = fromJson(json[index], value[index]))
            return Mismatch{concat("[", index, "]", mismatch->path), mismatch->expected};
    }
    return std::nullopt;
}

template <typename T>
std::optional<Mismatch> packedFromJson(const Json& json, T& value) {
    if (!json.is_array())
        return Mismatch{"", "a list"};
    std::optional<Mismatch> first;
    Fields<T>::each(value, [&, index = std::size_t{0}](const char*, auto& field) mutable {
        if (!first && index < json.size())
            first = fromJson(json[index++], field);
    });
    return first;
}

template <typename T>
std::optional<Mismatch> objectFromJson(const Json& json, T& value) {
    if (!json.is_object())
        return Mismatch{"", "an object"};
    std::optional<Mismatch> first;
    const auto read = [&](const std::string& name, auto& field) {
        const auto found = json.find(name);
        if (first || found == json.end() || found->is_null())
            return;
        if (const auto mismatch = fromJson(*found, field))
            first = Mismatch{concat(".", name, mismatch->path), mismatch->expected};
    };
    if constexpr (StringMap<T>) {
        for (const auto& item : json.items())
            read(item.key(), value[item.key()]);
    } else if constexpr (!std::is_empty_v<T>) {
        Fields<T>::each(value, read);
    }
    return first;
}

template <typename T>
std::optional<Mismatch> fromJson(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T> || std::same_as<T, std::string>) {
        return scalarFromJson(json, value);
    } else if constexpr (NamedEnum<T>) {
        return enumFromJson(json, value);
    } else if constexpr (std::is_enum_v<T>) {
        std::underlying_type_t<T> number{};
        auto mismatch = scalarFromJson(json, number);
        value = T{number};
        return mismatch;
    } else if constexpr (Optional<T>) {
        return fromJson(json, value.emplace());
    } else if constexpr (Coordinates<T>) {
        std::array<std::uint32_t, 3> axes{};
        auto mismatch = rangeFromJson(json, axes);
        value = {axes[0], axes[1], axes[2]};
        return mismatch;
    } else if constexpr (std::ranges::range<T> && !StringMap<T>) {
        return rangeFromJson(json, value);
    } else if constexpr (isPacked<T>) {
        return packedFromJson(json, value);
    } else {
        return objectFromJson(json, value);
    }
}

template <typename Message>
Payload encode(const Message& message) {
    return std::make_shared<const Json>(toJson(message));
}

template <typename Message>
Result<Message> decode(const Payload& payload) {
    Message message;
    if (!payload || payload->is_null())
        return message;
    if (const auto mismatch = fromJson(*payload, message)) {
        return badInput(concat(mismatch->path.empty() ? "The whole" : mismatch->path.substr(1), " must be ",
                               mismatch->expected, "."));
    }
    return message;
}

/// Parses JSON that may have comments. It refuses nesting so deep that walking the result would overflow the stack.
Result<Json> parseJson(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::string printJson(const Json& json, int indent = -1);

} // namespace warpglass::protocol
