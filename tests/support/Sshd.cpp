#include "support/Sshd.h"

#include "support/Environment.h"

#include <algorithm>

namespace warpglass::test {

Sshd::Sshd() : m_folder(freshFolder()) {
    m_process.start("tests/sshd", {m_folder});
    waitUntil("sshd", [this] {
        return readFile(path("sshd.log")).contains("Server listening") || m_process.state() == QProcess::NotRunning;
    });
    if (m_process.state() == QProcess::NotRunning)
        throw std::runtime_error("sshd did not start: " +
                                 (m_process.readAllStandardError() + readFile(path("sshd.log"))).toStdString());
    m_process.waitForReadyRead(0);
    m_command = "ssh " + m_process.readLine().trimmed().toStdString();
}

Sshd::~Sshd() {
    m_process.terminate();
    m_process.waitForFinished();
}

client::Target Sshd::target() const {
    return {.name = "box",
            .kind = client::Target::Kind::Ssh,
            .host = "box",
            .sshCommand = m_command,
            .cudaGdb = cudaGdbUnderTest()};
}

std::vector<std::string> Sshd::flags() const {
    return {"--target", "ssh://box", "--ssh-command", m_command};
}

qsizetype Sshd::logins() const {
    return readFile(path("sshd.log")).count("Accepted publickey");
}

std::vector<qint64> Sshd::processes() const {
    return descendantsOf(m_process.processId());
}

} // namespace warpglass::test
