#pragma once

#include "models/HeatMap.h"

#include <QWidget>

namespace warpglass::ui {

/// A histogram of a heat map's values, drawn above the map's colour scale.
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
