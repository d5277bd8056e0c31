#pragma once

#include "client/session/BuildOutput.h"
#include "client/session/Builder.h"

#include <QWidget>

namespace warpglass::ui {

/// Shows the output of the last build. Clicking a message that names a file and line opens that place.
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
