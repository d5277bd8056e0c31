#pragma once

#include <QProcess>

namespace warpglass::test {

/// cuda-gdb with nothing round it and its default settings: the baseline.
class BareGdb {
public:
    BareGdb(const std::string& program, const QString& arguments);
    ~BareGdb();

    /// Sends all at once, and waits for the last reply.
    void run(const QStringList& commands);
    /// Sends a command that resumes the program, and waits for the stop.
    void move(const QString& command);
    /// Starts the program, and expects this in the record of its first stop.
    void runUntil(const QByteArray& reason);

private:
    QByteArray waitForLine(const QByteArray& start);

    QProcess m_process;
    int m_token = 0;
};

} // namespace warpglass::test
