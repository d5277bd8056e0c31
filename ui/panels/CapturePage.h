#pragma once

#include "client/session/CaptureReceiver.h"
#include "models/HeatMap.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTreeView;

namespace warpglass::ui {

class HeatMapView;
class Figures;

/// The last capture: its heat map, its figures, and the ways to export it.
class CapturePage final : public QWidget {
    Q_OBJECT
public:
    CapturePage();

    void present(const client::SharedCapture& capture);
    const client::SharedCapture& capture() const { return m_capture; }
    /// The heat map of the chosen expression is on screen.
    bool isReady() const { return m_map != nullptr; }

signals:
    void threadChosen(const warpglass::BlockIdx& block, const warpglass::ThreadIdx& thread);
    void anotherWanted();
    void refused(const QString& message);
    void exported(const QString& message);

private:
    QLayout* controls();
    void prepareMap();
    void showMap(const std::shared_ptr<const HeatMap>& map);
    void showThread(std::optional<std::uint64_t> thread);
    void choose(std::uint64_t thread);
    void exportTo(bool asCsv);

    client::SharedCapture m_capture;
    std::shared_ptr<const HeatMap> m_map;
    unsigned m_preparation = 0;
    QComboBox* m_expression;
    QLabel* m_title;
    QLabel* m_readout;
    HeatMapView* m_view;
    Figures* m_figures;
};

} // namespace warpglass::ui
