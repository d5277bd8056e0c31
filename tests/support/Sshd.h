#pragma once

#include "client/connection/Target.h"

#include <QProcess>

namespace warpglass::test {

/// The real sshd that `tests/sshd` starts, for as long as this lives.
class Sshd {
public:
    Sshd();
    ~Sshd();

    /// Reaches it by an alias in an ssh configuration.
    client::Target target() const;
    /// The command line's way of saying the same.
    std::vector<std::string> flags() const;

    QString path(const QString& name) const { return m_folder + '/' + name; }
    qsizetype logins() const;
    /// All that runs in its sessions.
    std::vector<qint64> processes() const;

private:
    QString m_folder;
    QProcess m_process;
    std::string m_command;
};

} // namespace warpglass::test
