#pragma once

#include "model/Numbers.h"
#include "playback/Trace.h"

namespace warpglass::playback {

/// Writes a number with the digits that it has in a watch, so that the two can be matched by eye.
std::string watchText(const NumberType& type, std::uint64_t bits);

/// Tells what kind of number a logged value is. PTX may move a float as plain bits, so this also asks the instructions
/// that make and use it.
class RegisterTypes {
public:
    /// The step must have a value. The result is absent if no instruction tells.
    std::optional<NumberType> typeOf(const Step& step);
    /// Writes a value as its type, or else in hexadecimal.
    std::string textOf(const Step& step, std::uint64_t bits);
    bool isNan(const Step& step, std::uint64_t bits);

private:
    std::unordered_map<const Step*, std::optional<NumberType>> m_known;
};

} // namespace warpglass::playback
