#pragma once

#include "support/Environment.h"

#include <QList>

namespace warpglass::test {

/// A figure of /proc/PID/status, such as "RssAnon" or "VmHWM", in kB.
inline qint64 kilobytesOf(qint64 processId, const QByteArray& figure) {
    const auto status = readFile(QString("/proc/%1/status").arg(processId));
    return status.mid(status.indexOf(figure + ':')).simplified().split(' ').value(1).toLongLong();
}

} // namespace warpglass::test
