#pragma once

#include "model/Activity.h"

#include <map>

namespace warpglass::ui {

/// A run's activities, laid out in one row for each stream.
class Timeline {
public:
    /// A trace is laid out by time. A debug run has no times, so it is laid out by the order of its launches.
    enum class Axis { Nanoseconds, Launches };

    struct Span {
        double start = 0;
        double end = 0;
        double reach = 0; ///< The latest end of this span and of all before it in its list.
        std::size_t index = 0;
    };
    using Spans = std::vector<Span>;

    struct Row {
        std::string title;
        Spans spans;    ///< Sorted by start.
        Spans failures; ///< The failed calls among `spans`, listed again so that their neighbours never hide them.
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
    /// Returns which launch of its kernel an activity is, counting from 1.
    unsigned launchNumberOf(std::size_t index) const;
    /// Describes an activity fully, in one line.
    std::string describe(std::size_t index) const;

    /// Returns the spans to draw between two times, thinned to about one in each interval of length `grain`.
    static Spans visible(const Spans& spans, double from, double to, double grain);
    /// Returns the index of the span that is nearest to a time. The list must not be empty.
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
