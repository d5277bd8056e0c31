#pragma once

#include "model/Values.h"

#include <unordered_map>

namespace warpglass::ui {

/// Detects the values that differ from those at the previous stop, in the same thread and function.
class ChangeTracker {
public:
    /// Sets the revision of the session and the frame to which the values given to `note` belong.
    void setContext(unsigned revision, const Focus& focus);

    /// Records a value, and returns whether it changed at the current revision.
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
