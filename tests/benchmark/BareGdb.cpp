#include "benchmark/BareGdb.h"

#include "client/Strings.h"
#include "engines/cudagdb/Toolkit.h"
#include "support/Environment.h"

namespace warpglass::test {

BareGdb::BareGdb(const std::string& program, const QString& arguments) {
    const auto cudaGdb = cudagdb::findCudaGdbs(cudaGdbUnderTest());
    if (!cudaGdb)
        throw std::runtime_error(cudaGdb.error().message);
    m_process.start(qt(cudaGdb->front().native()), {"-nx", "-q", "--interpreter=mi3", qt(program)});
    run({"-gdb-set mi-async on", "-gdb-set breakpoint pending on", "-gdb-set args " + arguments});
}

BareGdb::~BareGdb() {
    m_process.write("-gdb-exit\n");
    m_process.waitForFinished();
}

void BareGdb::run(const QStringList& commands) {
    QString batch;
    for (const auto& command : commands)
        batch += QString::number(++m_token) + command + '\n';
    m_process.write(batch.toUtf8());
    waitForLine(QByteArray::number(m_token) + '^');
}

void BareGdb::move(const QString& command) {
    run({command});
    waitForLine("*stopped,CudaFocus");
}

void BareGdb::runUntil(const QByteArray& reason) {
    run({"-exec-run"});
    if (const auto stop = waitForLine("*stopped"); !stop.contains(reason))
        throw std::runtime_error("bare cuda-gdb: " + stop.toStdString());
}

QByteArray BareGdb::waitForLine(const QByteArray& start) {
    while (true) {
        while (m_process.canReadLine()) {
            auto line = m_process.readLine();
            if (line.contains("^error"))
                throw std::runtime_error("bare cuda-gdb: " + line.toStdString());
            if (line.startsWith(start))
                return line;
        }
        if (!m_process.waitForReadyRead(600'000))
            throw std::runtime_error("bare cuda-gdb never said " + start.toStdString());
    }
}

} // namespace warpglass::test
