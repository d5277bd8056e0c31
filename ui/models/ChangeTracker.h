#pragma once

#include "model/Values.h"

#include <unordered_map>

namespace warpglass::ui {

/// Tells which values differ from those of the stop before, in the same thread and function.
class ChangeTracker {
public:
    /// Call before each round of `note`.
    void setContext(unsigned revision, const Focus& focus);

    /// True when the value changed at this revision.
    bool note(const ThreadIdx& thread, const std::string& expression, const Value& value);

private:
    struct Entry {
        Value value;
        unsigned seenAt = 0;
        unsigned changedAt = 0;
    };

    std::unordered_map<std::string, Entry> m_entries;
    std::string m_place;
    unsigned m_revision = 0;
};

} // namespace warpglass::ui
