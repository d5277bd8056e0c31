#include "model/ThreadFilter.h"

#include "base/Text.h"

namespace warpglass {
namespace {

template <typename Tag>
bool allInclude(const std::array<Range, 3>& ranges, const Triple<Tag>& index) {
    return ranges[0].includes(index.x) && ranges[1].includes(index.y) && ranges[2].includes(index.z);
}

template <typename Tag>
std::array<Range, 3> only(const Triple<Tag>& index) {
    return {Range{index.x, index.x}, {index.y, index.y}, {index.z, index.z}};
}

void appendComparisons(std::vector<std::string>& terms, std::string_view builtin, const std::array<Range, 3>& ranges) {
    constexpr std::array axes{".x", ".y", ".z"};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const Range& range = ranges[axis];
        if (range.first == range.last) {
            terms.push_back(concat(builtin, axes[axis], "==", range.first));
            continue;
        }
        if (range.first > 0)
            terms.push_back(concat(builtin, axes[axis], ">=", range.first));
        if (range.last != Range::unbounded)
            terms.push_back(concat(builtin, axes[axis], "<=", range.last));
    }
}

} // namespace

Result<Range> parseRange(std::string_view text) {
    text = trim(text);
    std::string_view firstText = text;
    std::string_view lastText = text;
    for (const std::string_view separator : {"..", "-", "\xE2\x80\x93"}) {
        if (const auto at = text.find(separator); at != std::string_view::npos) {
            firstText = trim(text.substr(0, at));
            lastText = trim(text.substr(at + separator.size()));
            break;
        }
    }
    const auto first = firstText.empty() ? 0 : parseNumber<std::uint32_t>(firstText);
    const auto last = lastText.empty() ? Range::unbounded : parseNumber<std::uint32_t>(lastText);
    if (!first || !last)
        return badInput(concat("\"", text, "\" is not a number or a range such as 4-9."));
    if (*first > *last)
        return badInput(concat("The range ", text, " ends before it starts."));
    return Range{*first, *last};
}

std::string toString(const Range& range) {
    if (range.isEverything())
        return {};
    if (range.first == range.last)
        return concat(range.first);
    return range.last == Range::unbounded ? concat(range.first, "-") : concat(range.first, "-", range.last);
}

bool ThreadFilter::includes(const BlockIdx& blockIdx, const ThreadIdx& threadIdx) const {
    return allInclude(block, blockIdx) && allInclude(thread, threadIdx);
}

ThreadFilter onlyThreads(const BlockIdx& block, const std::optional<ThreadIdx>& thread) {
    return {only(block), thread ? only(*thread) : std::array<Range, 3>()};
}

std::string toCondition(const ThreadFilter& filter) {
    std::vector<std::string> terms;
    appendComparisons(terms, "blockIdx", filter.block);
    appendComparisons(terms, "threadIdx", filter.thread);
    return join(terms, " && ");
}

} // namespace warpglass
