#pragma once

#include "client/DebugSession.h"

#include <QWidget>

namespace warpglass::ui {

class FindingsPanel final : public QWidget {
    Q_OBJECT
public:
    explicit FindingsPanel(client::DebugSession& session);

signals:
    void placeActivated(const QString& file, int line);
};

} // namespace warpglass::ui
