#include "check/FloatTypes.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::check {
namespace {

using probes::Statement;

bool isFp8(std::string_view text) {
    return contains(text, "e4m3") || contains(text, "e5m2");
}

} // namespace

std::string_view floatTypeOf(const Statement& instruction) {
    const auto type = instruction.name.substr(instruction.name.rfind('.') + 1);
    return isAnyOf(type, {"f16", "bf16", "f16x2", "bf16x2", "f32", "f64"}) ? type : "";
}

bool isArithmetic(const Statement& instruction) {
    return isAnyOf(instruction.operation(), {"add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt", "rsqrt", "ex2",
                                             "lg2", "sin", "cos", "tanh"});
}

std::set<std::string_view> fp8RegistersOf(const probes::Function& function) {
    std::set<std::string_view> found;
    for (const auto& each : function.body) {
        if (each.operation() == "cvt" && isFp8(each.name))
            found.insert(each.operands.at(isFp8(each.name.substr(each.name.rfind('.'))) ? 1 : 0));
    }
    for (std::size_t before = 0; std::exchange(before, found.size()) != found.size();) {
        for (const auto& each : function.body) {
            const bool moves = isAnyOf(each.operation(), {"mov", "prmt", "or", "shl", "shr", "and", "bfe"}) ||
                               (each.operation() == "cvt" && !contains(each.name, "f") && !isFp8(each.name));
            auto words = moves ? probes::wordsOf(each.text) : std::vector<std::string_view>();
            std::erase_if(words,
                          [&](auto word) { return word == each.name || parseNumber<unsigned>(word.substr(0, 1)); });
            if (std::ranges::any_of(words, [&](auto word) { return found.contains(word); }))
                found.insert(words.begin(), words.end());
        }
    }
    return found;
}

std::vector<std::string_view> matrixTypesOf(const Statement& instruction) {
    auto types = split(instruction.name, '.');
    std::erase_if(types, [](auto word) {
        return !isAnyOf(word, {"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2"});
    });
    if (types.size() == 2)
        types.insert(types.begin() + 1, 2, "f16");
    return types.size() > 2 ? types : std::vector<std::string_view>();
}

std::map<std::string_view, std::string_view> floatTypesRead(const probes::Function& function) {
    std::map<std::string_view, std::string_view> types;
    bool hasChanged = false;
    const auto add = [&](std::string_view name, std::string_view type) {
        const auto [known, isNew] = types.try_emplace(name, type);
        const bool conflicts = !known->second.empty() && known->second != type;
        known->second = conflicts ? "" : known->second;
        hasChanged = hasChanged || isNew || conflicts;
    };
    for (const auto& each : function.body) {
        const auto type = isArithmetic(each) || each.operation() == "cvt" ? floatTypeOf(each) : "";
        for (std::size_t index = 1; !type.empty() && index < each.operands.size(); ++index)
            add(each.operands[index], type.substr(0, type.find('x')));
    }
    while (std::exchange(hasChanged, false)) {
        for (const auto& each : function.body) {
            if (each.operation() != "mov" || each.operands.size() != 2)
                continue;
            const auto sources = probes::wordsOf(each.operands[1]);
            for (const auto result : probes::wordsOf(each.operands[0])) {
                const auto found = types.find(result);
                if (found == types.end() || sources.empty())
                    continue;
                // A bfloat16 is widened by making it the upper half of a float.
                if (found->second == "f32" && each.name == "mov.b32" && sources.size() == 2)
                    add(sources.back(), "bf16");
                else if (found->second != "f64" || sources.size() == 1)
                    std::ranges::for_each(sources, [&](auto source) { add(source, found->second); });
            }
        }
    }
    return types;
}

} // namespace warpglass::check
