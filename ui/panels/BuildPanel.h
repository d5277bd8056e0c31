#pragma once

#include "client/session/BuildOutput.h"
#include "client/session/Builder.h"

#include <QWidget>

namespace warpglass::ui {

/// What the last build printed. A line that names a place leads there.
class BuildPanel final : public QWidget {
    Q_OBJECT
public:
    explicit BuildPanel(client::Builder& builder);

signals:
    void placeActivated(const QString& file, int line);

private:
    std::vector<client::BuildLine> m_lines;
};

} // namespace warpglass::ui
