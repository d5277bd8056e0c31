#include "panels/CapturePage.h"

#include "base/SourcePath.h"
#include "base/Text.h"
#include "client/Background.h"
#include "client/Strings.h"
#include "client/export/NumberExport.h"
#include "dialogs/Exporting.h"
#include "model/Stop.h"
#include "models/PlainText.h"
#include "models/ValueLook.h"

namespace warpglass::ui {
namespace {

QString titleOf(const Captured& captured) {
    const auto& request = captured.request;
    const auto& shape = captured.shape;
    QStringList parts{qt(concat("at ", baseName(request.file), ":", shape.line)),
                      qt(describeLaunch({.gridDim = shape.gridDim, .blockDim = shape.blockDim}))};
    if (request.launch)
        parts << CapturePage::tr("launch %1").arg(*request.launch);
    if (request.pass != 1)
        parts << (request.pass == CaptureRequest::lastPass ? CapturePage::tr("last pass")
                                                           : CapturePage::tr("pass %1").arg(request.pass));
    if (shape.blocks < volume(shape.gridDim))
        parts << CapturePage::tr("blocks %1 to %2").arg(shape.firstBlock).arg(shape.firstBlock + shape.blocks - 1);
    if (!shape.isComplete)
        parts << CapturePage::tr("the launch had not ended");
    return parts.join(" · ");
}

} // namespace

CapturePage::CapturePage() {
    auto* middle = new QHBoxLayout;
    middle->addWidget(m_view, 1);
    middle->addWidget(m_figures);
    m_readout->setMargin(4);
    for (auto* label : {m_title, m_readout})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    tightColumn(this, {controls(), {middle, 1}, m_readout});
    setFocusProxy(m_view);

    connect(m_expression, &QComboBox::activated, this, &CapturePage::prepareMap);
    connect(m_view, &HeatMapView::pointedAt, this, &CapturePage::showThread);
    connect(m_view, &HeatMapView::chosen, this, &CapturePage::choose);
    connect(m_figures, &Figures::chosen, this, [this](std::uint64_t thread) {
        m_view->reveal(thread);
        m_view->setFocus();
    });
}

QLayout* CapturePage::controls() {
    m_expression->setObjectName("captureExpression");
    m_expression->setAccessibleName(tr("Expression"));
    m_expression->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_expression->setMaximumWidth(30 * fontMetrics().horizontalAdvance('0'));
    return controlRow({m_expression,
                       {m_title, 1},
                       pushButton("captureFit", tr("Fit"), this, [this] { m_view->fit(); }),
                       pushButton("exportNpy", tr("Export .npy…"), this, [this] { exportTo(false); }),
                       pushButton("exportCaptureCsv", tr("Export CSV…"), this, [this] { exportTo(true); }),
                       pushButton("captureAgain", tr("Capture Again…"), this, [this] { emit newCaptureRequested(); })});
}

void CapturePage::present(const client::SharedCapture& capture) {
    m_capture = capture;
    m_title->setText(titleOf(*capture));
    m_title->setToolTip(plainToolTip(m_title->text()));
    m_expression->clear();
    for (const auto& name : capture->shape.names)
        m_expression->addItem(qt(name));
    prepareMap();
    // The old map is dropped instead of greyed, so that the view can be enabled and take the keyboard focus.
    m_view->setMap(nullptr);
    m_view->setEnabled(true);
}

void CapturePage::prepareMap() {
    m_map.reset();
    m_figures->setMap(nullptr);
    m_view->setEnabled(false);
    m_readout->setText(tr("Drawing…"));
    client::inBackground(
        this,
        [capture = m_capture, column = static_cast<std::size_t>(m_expression->currentIndex())] {
            return std::make_shared<const HeatMap>(capture, column);
        },
        [this, request = ++m_mapRequest](const std::shared_ptr<const HeatMap>& map) {
            if (request == m_mapRequest)
                showMap(map);
        });
}

void CapturePage::showMap(const std::shared_ptr<const HeatMap>& map) {
    m_map = map;
    m_view->setEnabled(true);
    m_view->setMap(map);
    m_figures->setMap(map);
}

void CapturePage::showThread(std::optional<std::uint64_t> thread) {
    if (!m_map || !thread)
        return m_readout->setText(tr("Scroll to zoom, drag to pan, and click a thread to run to it. Threads that share "
                                     "a point show their mean, or a NaN."));
    const auto& shape = m_capture->shape;
    const auto who = qt(describe(GpuThread{{}, shape.blockOf(*thread), shape.threadOf(*thread)}));
    m_readout->setText(
        m_map->values().isPresent(*thread)
            ? tr("%1:  %2 = %3").arg(who, m_expression->currentText(), withPlainNans(qt(m_map->values().text(*thread))))
            : tr("%1 did not reach the line").arg(who));
}

void CapturePage::choose(std::uint64_t thread) {
    if (m_capture->reached[thread] != 0)
        emit threadChosen(m_capture->shape.blockOf(thread), m_capture->shape.threadOf(thread));
}

void CapturePage::exportTo(bool asCsv) {
    const auto column = static_cast<std::size_t>(m_expression->currentIndex());
    const auto write = [=, capture = m_capture](const QString& path, const client::ExportWatcher& watcher) {
        return asCsv ? client::exportCsv(*capture, path, watcher)
                     : client::exportNpy(*capture, {column}, path, watcher);
    };
    const auto fill = asCsv ? tr("empty cells") : qt(client::NumberColumn(*m_capture, column).fillText());
    exportToFile(this, tr("Export the Capture"), asCsv ? "capture.csv" : "capture.npy", write,
                 [=, this](const Result<QString>& path) {
                     if (path)
                         emit exported(
                             tr("The capture is saved as %1. A thread that was not reached has %2.").arg(*path, fill));
                     else
                         emit refused(qt(path.error().message));
                 });
}

} // namespace warpglass::ui
