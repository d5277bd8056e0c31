#pragma once

#include "model/Activity.h"

#include <map>

namespace warpglass::ui {

/// A run's activities, laid out in one row for each stream.
class Timeline {
public:
    /// A debug run knows only the order of its launches.
    enum class Axis { Nanoseconds, Launches };

    struct Span {
        double start = 0;
        double end = 0;
        double reach = 0; ///< The latest end so far in its list.
        std::size_t index = 0;
    };
    using Spans = std::vector<Span>;

    struct Row {
        std::string title;
        Spans spans;    ///< By their starts.
        Spans failures; ///< Those again that must never be hidden by their neighbours.
    };

    explicit Timeline(Axis axis) : m_axis(axis) {}

    void add(const std::vector<Activity>& more);

    Axis axis() const { return m_axis; }
    const std::vector<Activity>& activities() const { return m_activities; }
    std::size_t rowCount() const { return m_rows.size(); }
    const Row& row(std::size_t number) const;
    std::size_t rowOf(const Span& span) const;
    double first() const { return m_first; }
    double last() const { return m_last; }
    /// Which launch of its kernel an activity is, from 1.
    unsigned launchNumberOf(std::size_t index) const;
    /// All that is known of an activity, in one line.
    std::string describe(std::size_t index) const;

    /// Those that show between two times: at most about one for each `grain`, however many there are.
    static Spans visible(const Spans& spans, double from, double to, double grain);
    /// The place in the list, which must not be empty.
    static std::size_t nearest(const Spans& spans, double time);

private:
    Span spanOf(const Activity& activity);

    Axis m_axis;
    std::vector<Activity> m_activities;
    std::map<std::pair<unsigned, unsigned>, Row> m_rows; ///< By device and stream.
    std::uint64_t m_origin = 0;
    double m_first = 0;
    double m_last = 0;
};

} // namespace warpglass::ui
