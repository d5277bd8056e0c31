#pragma once

#include "model/Launch.h"

#include <QProcess>
#include <QStringDecoder>

namespace warpglass::client {

/// Runs a program of this machine with no debugger, and has the driver write a dump if a kernel faults.
class CrashCatcher : public QObject {
    Q_OBJECT

public:
    struct Catch {
        QString dump; ///< Empty when the driver wrote no dump.
        QString ending;
    };

    CrashCatcher();
    ~CrashCatcher() override;

    void start(Launch launch);
    void stop() { m_process.kill(); }
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }

signals:
    void printed(const QString& text);
    void finished(const warpglass::client::CrashCatcher::Catch& result);

private:
    void onStateChanged(QProcess::ProcessState state);

    QProcess m_process;
    QStringDecoder m_decoder{QStringConverter::Utf8};
    QString m_dump;
};

} // namespace warpglass::client
