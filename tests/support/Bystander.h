#pragma once

#include <QProcess>

namespace warpglass::test {

/// A program that runs on its own, for a debugger to join. It is ended when this goes.
class Bystander {
public:
    /// Returns once the program has printed `sign`.
    Bystander(const std::string& program, const QStringList& arguments, const QByteArray& sign);
    ~Bystander();

    int id() const { return static_cast<int>(m_process.processId()); }
    const QByteArray& output() const { return m_output; }
    bool hasEnded() const { return m_process.state() == QProcess::NotRunning; }
    /// Alive, not stopped and not traced.
    bool runsFree() const;

private:
    QProcess m_process;
    QByteArray m_output;
};

/// The cuda-gdbserver beside the cuda-gdb under test, with a program, on a free port of the loopback.
class GdbServer : public Bystander {
public:
    explicit GdbServer(const QStringList& command);
    std::string address() const;
};

} // namespace warpglass::test
