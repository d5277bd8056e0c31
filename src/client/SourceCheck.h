#pragma once

#include "client/TargetFiles.h"
#include "core/BuiltSource.h"

#include <QDateTime>

namespace warpglass::client {

/// Compares the user's sources with what the program says that it was built from.
class SourceCheck : public QObject {
    Q_OBJECT
public:
    /// Gives our copy of a file that the debug information names, or nothing.
    using Locator = std::function<QString(const QString& recorded)>;

    SourceCheck(AgentConnection& agent, const TargetFiles& files);

    void setLocator(Locator locator) { m_locator = std::move(locator); }
    void begin(bool isDump);
    /// Call when a file may have changed, or may have been found.
    void checkAgain();
    /// Takes any name for the file. Nothing until a module that was built from it has been seen.
    const BuiltSource* factsOf(std::string_view file) const;

signals:
    void learned(const warpglass::BuiltSource& source);
    /// At most one finding that a file may differ, and one that it does.
    void found(const warpglass::Finding& finding);

private:
    enum class Verdict { Same, MayDiffer, Differs };
    struct Known {
        BuiltSource built;
        std::tuple<QString, qint64, QDateTime> seen;
        Verdict told = Verdict::Same;
    };

    void take(const BuiltSource& source);
    void check(Known& known);
    bool sharesClock(const std::string& recorded, const QString& path) const;

    const AgentConnection& m_agent;
    const TargetFiles& m_files;
    Locator m_locator;
    std::map<std::string, Known> m_known;
    bool m_isDump = false;
};

} // namespace warpglass::client
