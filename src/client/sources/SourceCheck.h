#pragma once

#include "client/connection/TargetFiles.h"
#include "model/BuiltSource.h"

#include <QDateTime>
#include <set>

namespace warpglass::client {

/// Compares the user's sources with what the program says that it was built from, and gives the agent those that the
/// target lacks. Only the source tells the agent of an assignment that the compiler has dropped.
class SourceCheck : public QObject {
    Q_OBJECT
public:
    /// Gives our copy of a file that the debug information names, or nothing.
    using Locator = std::function<QString(const QString& recorded)>;

    SourceCheck(AgentConnection& agent, const TargetFiles& files);

    void setLocator(Locator locator) { m_locator = std::move(locator); }
    void begin(bool runsProgram);
    /// Checks again, as a file may have changed or may have been found.
    void checkAgain();
    /// Sends a file before any module has named it, as a condition in it is compiled when the module loads.
    void shareAhead(const std::string& file);
    /// Takes any name for the file. Nothing until a module that was built from it has been seen.
    const BuiltSource* factsOf(std::string_view file) const;

signals:
    void learned(const warpglass::BuiltSource& source);
    /// At most one finding that a file may differ, and one that it does.
    void found(const warpglass::Finding& finding);
    /// The agent has been sent a file that it had asked for, so it may now show more variables.
    void sharedLate();

private:
    enum class Verdict { Same, MayDiffer, Differs };
    struct Known {
        BuiltSource built;
        std::tuple<QString, qint64, QDateTime> seen;
        Verdict told = Verdict::Same;
    };

    void take(const BuiltSource& source);
    void check(Known& known);
    void share(const std::string& file, const QString& path);
    bool sharesClock(const std::string& recorded, const QString& path) const;

    AgentConnection& m_agent;
    const TargetFiles& m_files;
    Locator m_locator;
    std::map<std::string, Known> m_known;
    std::set<std::string> m_missing; ///< On the target, and not sent yet.
    std::set<std::string> m_sharedAhead;
    bool m_runsProgram = true;
};

} // namespace warpglass::client
