#pragma once

#include "inject/LibraryMessages.h"

#include <cstring>
#include <optional>

/// Messages as bytes. Both ends run on one machine, so numbers keep their own byte order.
namespace warpglass::inject {

struct MessageHeader {
    std::uint64_t kind = 0; ///< The position in `Message`.
    std::uint64_t size = 0; ///< Of what follows.
};

template <typename Value>
void appendValue(std::string& bytes, const Value& value) {
    if constexpr (std::is_empty_v<Value>) {
        return;
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.members(); }) {
        std::apply([&](const auto&... members) { (appendValue(bytes, members), ...); }, value.members());
    } else {
        appendValue(bytes, value.size());
        if constexpr (std::is_same_v<Value, std::string>)
            bytes += value;
        else
            for (const auto& element : value)
                appendValue(bytes, element);
    }
}

inline std::string encode(const Message& message) {
    constexpr std::size_t usualSize = 256;
    std::string bytes;
    bytes.reserve(usualSize);
    bytes.resize(sizeof(MessageHeader));
    std::visit([&](const auto& content) { appendValue(bytes, content); }, message);
    const MessageHeader header{message.index(), bytes.size() - sizeof header};
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

/// Reads a value from the front of the bytes. False when they end too soon.
template <typename Value>
bool takeValue(std::string_view& bytes, Value& value) {
    if constexpr (std::is_empty_v<Value>) {
        return true;
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
        const auto copied = bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
        bytes.remove_prefix(copied);
        return copied == sizeof value;
    } else if constexpr (requires { value.members(); }) {
        return std::apply([&](auto&... members) { return (takeValue(bytes, members) && ...); }, value.members());
    } else {
        std::size_t size = 0;
        if (!takeValue(bytes, size) || size > bytes.size())
            return false;
        if constexpr (std::is_same_v<Value, std::string>) {
            value = bytes.substr(0, size);
            bytes.remove_prefix(size);
        } else {
            while (value.size() < size && takeValue(bytes, value.emplace_back())) {
            }
        }
        return value.size() == size;
    }
}

/// Takes the bytes that follow a header. Gives nothing when they are not such a message.
template <std::size_t Kind = 0>
std::optional<Message> decode(std::uint64_t kind, std::string_view bytes) {
    if constexpr (Kind == std::variant_size_v<Message>) {
        return std::nullopt;
    } else {
        if (kind != Kind)
            return decode<Kind + 1>(kind, bytes);
        std::optional<Message> message(std::in_place, std::in_place_index<Kind>);
        if (!takeValue(bytes, std::get<Kind>(*message)) || !bytes.empty())
            message.reset();
        return message;
    }
}

} // namespace warpglass::inject
