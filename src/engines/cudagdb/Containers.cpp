#include "engines/cudagdb/Containers.h"

#include "engines/cudagdb/Evaluation.h"
#include "model/Expression.h"

namespace warpglass::cudagdb {
namespace {

/// The expressions that read a container's fields.
struct Layout {
    std::string data;
    std::string length;
    std::string capacity;
    bool holdsBits = false;
};

std::optional<Layout> layoutOf(const std::string& object, std::string_view printed) {
    const auto base = printed.substr(0, printed.find("> = {"));
    const auto member = [&](const char* name) { return concat(object, "._M_impl.", name); };
    if (base.starts_with("{<std::_Vector_base<")) {
        const auto start = member("_M_start");
        return Layout{start, concat(member("_M_finish"), " - ", start),
                      concat(member("_M_end_of_storage"), " - ", start)};
    }
    if (base.starts_with("{<std::_Bvector_base<")) {
        const auto start = member("_M_start._M_p");
        return Layout{start,
                      concat("(", member("_M_finish._M_p"), " - ", start, ") * 64 + ", member("_M_finish._M_offset")),
                      concat("(", member("_M_end_of_storage"), " - ", start, ") * 64"), true};
    }
    if (!base.starts_with("{<thrust::") || !contains(base.substr(0, base.find('<', 2)), "::vector_base"))
        return std::nullopt;
    // A device vector wraps its pointer in one more iterator.
    const bool isWrapped = contains(printed, "m_iterator = {");
    return Layout{concat(object, ".m_storage.m_begin.m_iterator", isWrapped ? ".m_iterator" : ""), object + ".m_size",
                  object + ".m_storage.m_size"};
}

} // namespace

std::string Container::element(std::uint64_t index) const {
    return holdsBits ? concat("(bool)(", data, "[", index / 64, "] >> ", index % 64, " & 1)")
                     : concat(data, "[", index, "]");
}

Result<std::optional<Container>> asContainer(MiChannel& channel, const std::string& expression, const Value& printed) {
    constexpr std::uint64_t mostElements = std::uint64_t{1} << 40U;
    const auto layout = layoutOf(asOperand(expression), printed.text);
    if (!layout)
        return std::optional<Container>();
    WG_TRY(replies, channel.runAll({evaluateCommand(concat("(unsigned long)(", layout->length, ")")),
                                    evaluateCommand(concat("(unsigned long)(", layout->capacity, ")")),
                                    evaluateCommand(concat("(unsigned long)", layout->data))}));
    const auto length = numberIn(valueOf(replies[0]));
    const auto capacity = numberIn(valueOf(replies[1]));
    const auto address = numberIn(valueOf(replies[2]));
    const bool isSound = length && capacity && address && *length <= *capacity && *capacity < mostElements &&
                         (*address != 0 || *capacity == 0);
    return std::optional(Container{layout->data, isSound ? *length : 0, layout->holdsBits, isSound});
}

} // namespace warpglass::cudagdb
