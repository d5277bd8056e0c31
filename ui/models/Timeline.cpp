#include "models/Timeline.h"

#include "base/Text.h"

#include <algorithm>

namespace warpglass::ui {
namespace {

/// Merges the spans from index `known` on into the sorted ones before them, and updates `reach`.
void mergeNewSpans(Timeline::Spans& spans, std::size_t known) {
    const auto fresh = spans.begin() + static_cast<std::ptrdiff_t>(known);
    if (fresh == spans.end())
        return;
    std::ranges::stable_sort(fresh, spans.end(), {}, &Timeline::Span::start);
    const auto moved = std::ranges::upper_bound(spans.begin(), fresh, fresh->start, {}, &Timeline::Span::start);
    std::ranges::inplace_merge(moved, fresh, spans.end(), {}, &Timeline::Span::start);
    for (auto each = moved; each != spans.end(); ++each)
        each->reach = each == spans.begin() ? each->end : std::max(each->end, std::prev(each)->reach);
}

} // namespace

Timeline::Span Timeline::spanOf(const Activity& activity) {
    if (m_axis == Axis::Launches)
        return {static_cast<double>(m_activities.size()), static_cast<double>(m_activities.size()) + 0.95};
    if (!activity.isTimed())
        return {m_last, m_last};
    m_origin = m_origin == 0 ? activity.start : m_origin;
    const auto start = static_cast<double>(static_cast<std::int64_t>(activity.start - m_origin));
    return {start, start + static_cast<double>(activity.duration())};
}

void Timeline::add(const std::vector<Activity>& more) {
    std::map<Row*, std::pair<std::size_t, std::size_t>> known;
    for (const auto& activity : more) {
        auto span = spanOf(activity);
        span.index = m_activities.size();
        m_activities.push_back(activity);
        m_first = std::min(m_first, span.start);
        m_last = std::max(m_last, span.end);
        auto& row = m_rows[{activity.device, activity.stream}];
        if (row.title.empty())
            row.title = (activity.device > 0 ? concat("GPU ", activity.device, ", ") : "") + describeStream(activity);
        known.try_emplace(&row, row.spans.size(), row.failures.size());
        row.spans.push_back(span);
        if (activity.kind == Activity::Kind::FailedCall)
            row.failures.push_back(span);
    }
    for (const auto& [row, sizes] : known) {
        mergeNewSpans(row->spans, sizes.first);
        mergeNewSpans(row->failures, sizes.second);
    }
}

const Timeline::Row& Timeline::row(std::size_t number) const {
    return std::next(m_rows.begin(), static_cast<std::ptrdiff_t>(number))->second;
}

std::size_t Timeline::rowOf(const Span& span) const {
    const auto& activity = m_activities[span.index];
    return static_cast<std::size_t>(std::distance(m_rows.begin(), m_rows.find({activity.device, activity.stream})));
}

std::string Timeline::describe(std::size_t index) const {
    const auto& activity = m_activities.at(index);
    std::vector parts{warpglass::describe(activity)};
    if (activity.kind == Activity::Kind::Kernel)
        parts.push_back(concat("its launch ", launchNumberOf(index)));
    if (activity.kind == Activity::Kind::FailedCall)
        parts.emplace_back("failed");
    else if (m_axis == Axis::Nanoseconds)
        parts.push_back(activity.isTimed() ? describeDuration(static_cast<double>(activity.duration()))
                                           : "it never ended");
    if (activity.registers > 0)
        parts.push_back(counted(activity.registers, "register"));
    return join(parts, " · ");
}

unsigned Timeline::launchNumberOf(std::size_t index) const {
    const auto& chosen = m_activities.at(index);
    return static_cast<unsigned>(std::ranges::count_if(m_activities, [&](const Activity& each) {
        return each.kind == Activity::Kind::Kernel && each.name == chosen.name &&
               std::pair(each.order, each.start) <= std::pair(chosen.order, chosen.start);
    }));
}

Timeline::Spans Timeline::visible(const Spans& spans, double from, double to, double grain) {
    Spans shown;
    for (auto each = std::ranges::lower_bound(spans, from, {}, &Span::reach);
         each != spans.end() && each->start <= to;) {
        shown.push_back(*each);
        const double covered = std::max(each->end, each->start + grain);
        each = std::ranges::upper_bound(std::next(each), spans.end(), covered, {}, &Span::reach);
    }
    return shown;
}

std::size_t Timeline::nearest(const Spans& spans, double time) {
    auto after = std::ranges::upper_bound(spans, time, {}, &Span::start);
    if (after == spans.end() || (after != spans.begin() && time - std::prev(after)->end < after->start - time))
        --after;
    return static_cast<std::size_t>(after - spans.begin());
}

} // namespace warpglass::ui
