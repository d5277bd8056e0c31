#include "support/Bystander.h"

#include "base/Text.h"
#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/Environment.h"

namespace warpglass::test {

Bystander::Bystander(const std::string& program, const QStringList& arguments, const QByteArray& sign) {
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    QObject::connect(&m_process, &QProcess::readyRead, [this] { m_output += m_process.readAll(); });
    m_process.start(qt(program), arguments);
    waitUntil("the program to start",
              [&] { return (m_output.contains(sign) && m_output.endsWith('\n')) || hasEnded(); });
}

Bystander::~Bystander() {
    m_process.disconnect();
    m_process.kill();
    m_process.waitForFinished();
}

bool Bystander::runsFree() const {
    const auto status = readFile(QString("/proc/%1/status").arg(id()));
    return status.contains("TracerPid:\t0\n") && (status.contains("State:\tS") || status.contains("State:\tR"));
}

GdbServer::GdbServer(const QStringList& command)
    : Bystander(cudagdb::findCudaGdbs(cudaGdbUnderTest())->front().replace_filename("cuda-gdbserver"),
                QStringList{"--once", "127.0.0.1:0"} + command, "Listening on port") {}

std::string GdbServer::address() const {
    return concat("127.0.0.1:", between(output().toStdString(), "Listening on port ", "\n").value_or(""));
}

} // namespace warpglass::test
