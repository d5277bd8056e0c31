#pragma once

#include "client/session/CaptureReceiver.h"
#include "models/HeatMap.h"
#include "widgets/Controls.h"
#include "widgets/Figures.h"
#include "widgets/HeatMapView.h"

#include <QWidget>

namespace warpglass::ui {

/// Shows the last capture as a heat map with its statistics, and exports it.
class CapturePage final : public QWidget {
    Q_OBJECT
public:
    CapturePage();

    void present(const client::SharedCapture& capture);
    const client::SharedCapture& capture() const { return m_capture; }
    /// Whether the heat map of the chosen expression is on screen.
    bool isReady() const { return m_map != nullptr; }

signals:
    void threadChosen(const warpglass::BlockIdx& block, const warpglass::ThreadIdx& thread);
    void newCaptureRequested();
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
    unsigned m_mapRequest = 0;
    QComboBox* m_expression = new QComboBox;
    QLabel* m_title = plainLabel({}, "captureTitle");
    QLabel* m_readout = plainLabel({}, "captureReadout");
    HeatMapView* m_view = new HeatMapView;
    Figures* m_figures = new Figures("captureFigures", tr("Not reached"), tr("Threads"));
};

} // namespace warpglass::ui
