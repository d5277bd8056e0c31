#pragma once

#include "models/HeatMap.h"

#include <QWidget>

namespace warpglass::ui {

/// How many threads have each value, above the heat map's scale of colours.
class Histogram final : public QWidget {
    Q_OBJECT
public:
    Histogram();

    void setMap(std::shared_ptr<const HeatMap> map);

private:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    std::shared_ptr<const HeatMap> m_map;
};

} // namespace warpglass::ui
