#include "models/ChangeTracker.h"

#include "base/Text.h"

namespace warpglass::ui {

void ChangeTracker::setContext(unsigned revision, const Focus& focus) {
    if (revision != m_revision) {
        // Values are kept for a few stops, so that they can still be compared after stepping into a call and out.
        constexpr unsigned remembered = 8;
        std::erase_if(m_entries, [&](const auto& entry) { return entry.second.seenAt + remembered < revision; });
        m_revision = revision;
    }
    m_place = focus.gpu ? concat(static_cast<std::int64_t>(focus.gpu->kernel.id), " ", toString(focus.gpu->block))
                        : concat("host ", focus.hostThread);
    m_place += concat(" ", focus.frame.function, " ", focus.frame.level, " ");
}

bool ChangeTracker::note(const ThreadIdx& thread, const std::string& expression, const Value& value) {
    auto& entry = m_entries.try_emplace(concat(m_place, toString(thread), " ", expression), Entry{value}).first->second;
    if (entry.value != value)
        entry = {value, m_revision, m_revision};
    entry.seenAt = m_revision;
    return entry.changedAt == m_revision && value.wasRead();
}

} // namespace warpglass::ui
