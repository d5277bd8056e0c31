#pragma once

#include "client/connection/TargetFiles.h"
#include "model/BuiltSource.h"

#include <QDateTime>
#include <set>

namespace warpglass::client {

/// Compares the user's sources with those that the program was built from, and sends the agent those that the target
/// lacks. The agent needs a source to find the assignments that the compiler has dropped.
class SourceCheck : public QObject {
    Q_OBJECT
public:
    /// Returns the local path of a file that the debug information names, or an empty string.
    using Locator = std::function<QString(const QString& recorded)>;

    SourceCheck(AgentConnection& agent, const TargetFiles& files);

    void setLocator(Locator locator) { m_locator = std::move(locator); }
    void begin(bool runsProgram);
    /// Checks every known source again, because a file may have changed or may have been found since.
    void checkAgain();
    /// Sends a file before any module has named it, because a condition in it is compiled while the module loads.
    void shareAhead(const std::string& file);
    /// Finds a file by the longest common end of its path. Returns null until a module built from it has been seen.
    const BuiltSource* factsOf(std::string_view file) const;

signals:
    void learned(const warpglass::BuiltSource& source);
    /// Each file gets at most two findings: one that it may differ, and one that it does.
    void found(const warpglass::Finding& finding);
    /// The agent has been sent a file that it had asked for, so it may now show more variables.
    void sharedLate();

private:
    enum class Verdict { Same, MayDiffer, Differs };
    struct Known {
        BuiltSource built;
        std::tuple<QString, qint64, QDateTime> stamp;
        Verdict reported = Verdict::Same;
    };

    void take(const BuiltSource& source);
    void check(Known& known);
    void share(const std::string& file, const QString& path);
    bool sharesClock(const std::string& recorded, const QString& path) const;

    AgentConnection& m_agent;
    const TargetFiles& m_files;
    Locator m_locator;
    std::map<std::string, Known> m_known;
    std::set<std::string> m_missing; ///< The files that the target lacks, and that have not been sent yet.
    std::set<std::string> m_sharedAhead;
    bool m_runsProgram = true;
};

} // namespace warpglass::client
