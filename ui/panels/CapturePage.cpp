#include "panels/CapturePage.h"

#include "client/Background.h"
#include "client/CaptureExport.h"
#include "client/Strings.h"
#include "core/SourcePath.h"
#include "core/Stop.h"
#include "core/Text.h"
#include "dialogs/FileDialogs.h"
#include "models/Colors.h"
#include "models/PlainText.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"
#include "widgets/HeatMapView.h"
#include "widgets/Histogram.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QProgressDialog>
#include <QPushButton>
#include <QTimer>
#include <QTreeView>
#include <atomic>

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

QIcon swatch(std::uint8_t shade) {
    QPixmap pixmap(24, 24);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(QColor::fromRgba(HeatMap::colorOf(shade)));
    if (shade == HeatMap::Unreached)
        QPainter(&pixmap).fillRect(pixmap.rect(), QBrush(colors().muted, Qt::BDiagPattern));
    return pixmap;
}

} // namespace

CapturePage::CapturePage()
    : m_expression(new QComboBox), m_title(plainLabel({}, "captureTitle")), m_readout(plainLabel({}, "captureReadout")),
      m_view(new HeatMapView), m_histogram(new Histogram), m_figures(new RowsModel({tr("Figure"), tr("Value")}, this)) {
    auto* figures = flatList("captureFigures", m_figures);
    figures->setHeaderHidden(true);
    figures->setFrameShape(QFrame::NoFrame);
    figures->setMinimumHeight(40);
    figures->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    auto* side = new QWidget;
    side->setFixedWidth(31 * fontMetrics().horizontalAdvance('0'));
    auto* column = tightColumn(side);
    column->setContentsMargins(6, 4, 6, 0);
    column->addWidget(m_histogram, 1);
    column->addWidget(figures, 2);
    auto* middle = new QHBoxLayout;
    middle->addWidget(m_view, 1);
    middle->addWidget(side);
    m_readout->setMargin(4);
    for (auto* label : {m_title, m_readout})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = tightColumn(this);
    layout->addLayout(controls());
    layout->addLayout(middle, 1);
    layout->addWidget(m_readout);
    setFocusProxy(m_view);

    connect(m_expression, &QComboBox::activated, this, &CapturePage::prepareMap);
    connect(m_view, &HeatMapView::pointedAt, this, &CapturePage::showThread);
    connect(m_view, &HeatMapView::chosen, this, &CapturePage::choose);
    const auto reveal = [this](const QModelIndex& index) {
        if (const auto thread = m_examples.at(static_cast<std::size_t>(index.row())))
            m_view->reveal(*thread);
    };
    connect(figures, &QTreeView::clicked, this, reveal);
    connect(figures, &QTreeView::activated, this, reveal);
}

QLayout* CapturePage::controls() {
    m_expression->setObjectName("captureExpression");
    m_expression->setAccessibleName(tr("Expression"));
    m_expression->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_expression->setMaximumWidth(30 * fontMetrics().horizontalAdvance('0'));
    auto* row = controlRow();
    row->addWidget(m_expression);
    row->addWidget(m_title, 1);
    row->addWidget(pushButton("captureFit", tr("Fit"), this, [this] { m_view->fit(); }));
    row->addWidget(pushButton("exportNpy", tr("Export .npy…"), this, [this] { exportTo(false); }));
    row->addWidget(pushButton("exportCaptureCsv", tr("Export CSV…"), this, [this] { exportTo(true); }));
    row->addWidget(pushButton("captureAgain", tr("Capture Again…"), this, [this] { emit anotherWanted(); }));
    return row;
}

void CapturePage::present(const client::SharedCapture& capture) {
    m_capture = capture;
    m_title->setText(titleOf(*capture));
    m_title->setToolTip(plainToolTip(m_title->text()));
    m_expression->clear();
    for (const auto& expression : capture->request.expressions)
        m_expression->addItem(qt(expression));
    m_view->setMap(nullptr);
    prepareMap();
}

void CapturePage::prepareMap() {
    m_map.reset();
    m_histogram->setMap(nullptr);
    m_figures->setRows({});
    m_readout->setText(tr("Drawing…"));
    client::inBackground(
        this,
        [capture = m_capture, column = static_cast<std::size_t>(m_expression->currentIndex())] {
            return std::make_shared<const HeatMap>(capture, column);
        },
        [this, own = ++m_preparation](const std::shared_ptr<const HeatMap>& map) {
            if (own == m_preparation)
                showMap(map);
        });
}

void CapturePage::showMap(const std::shared_ptr<const HeatMap>& map) {
    m_map = map;
    m_view->setMap(map);
    m_histogram->setMap(map);
    showFigures();
}

void CapturePage::showFigures() {
    const auto& summary = m_map->summary();
    const auto& values = m_map->values();
    std::vector<RowsModel::Row> rows;
    m_examples.clear();
    const auto add = [&](const QString& name, const QString& text, std::uint8_t shade,
                         std::optional<std::uint64_t> example) {
        rows.push_back({.cells = {name, text},
                        .icon = swatch(shade),
                        .toolTip = example ? tr("Click to go to the first such thread.") : ""});
        m_examples.push_back(example);
    };
    const auto count = [](std::uint64_t number) { return QLocale().toString(static_cast<qulonglong>(number)); };
    add(tr("Min"), summary.least ? qt(values.text(*summary.least)) : tr("none"), 0, summary.least);
    add(tr("Max"), summary.greatest ? qt(values.text(*summary.greatest)) : tr("none"), HeatMap::Infinite - 1,
        summary.greatest);
    add(tr("NaN"), count(summary.nans), HeatMap::NotANumber, summary.firstNan);
    add(tr("Infinite"), count(summary.infinities), HeatMap::Infinite, summary.firstInfinity);
    add(tr("Not reached"), count(values.size() - summary.reached), HeatMap::Unreached, summary.firstUnreached);
    add(tr("Threads"), count(values.size()), HeatMap::Nobody, std::nullopt);
    m_figures->setRows(std::move(rows));
}

void CapturePage::showThread(std::optional<std::uint64_t> thread) {
    if (!m_map || !thread)
        return m_readout->setText(tr("Scroll to zoom, drag to pan, and click a thread to run to it. Threads that share "
                                     "a point show their mean, or a NaN."));
    const auto& shape = m_capture->shape;
    const auto who = qt(describe(GpuThread{{}, shape.blockOf(*thread), shape.threadOf(*thread)}));
    m_readout->setText(m_map->values().isReached(*thread)
                           ? tr("%1:  %2 = %3").arg(who, m_expression->currentText(), qt(m_map->values().text(*thread)))
                           : tr("%1 did not reach the line").arg(who));
}

void CapturePage::choose(std::uint64_t thread) {
    if (m_capture->reached[thread] != 0)
        emit threadChosen(m_capture->shape.blockOf(thread), m_capture->shape.threadOf(thread));
}

void CapturePage::exportTo(bool asCsv) {
    const auto column = static_cast<std::size_t>(m_expression->currentIndex());
    chooseNewFile(this, tr("Export the Capture"), asCsv ? "capture.csv" : "capture.npy",
                  [=, this, capture = m_capture](const QString& path) {
                      // Below 0 once it is cancelled.
                      const auto percent = std::make_shared<std::atomic<int>>(0);
                      auto* progress = new QProgressDialog(tr("Exporting the capture…"), tr("Cancel"), 0, 100, this);
                      progress->setMinimumDuration(500);
                      auto* timer = new QTimer(progress);
                      connect(timer, &QTimer::timeout, progress,
                              [=] { *percent < 0 ? void() : progress->setValue(*percent); });
                      connect(progress, &QProgressDialog::canceled, this, [percent] { *percent = -1; });
                      connect(progress, &QObject::destroyed, [percent] { *percent = -1; });
                      timer->start(100);
                      const auto watcher = [percent](int done) {
                          int last = *percent;
                          return last >= 0 && percent->compare_exchange_strong(last, done);
                      };
                      client::inBackground(
                          progress,
                          [=] {
                              return asCsv ? client::exportCsv(*capture, path, watcher)
                                           : client::exportNpy(*capture, column, path, watcher);
                          },
                          [=, this](const Status& status) {
                              progress->deleteLater();
                              const auto fill = qt(client::CaptureColumn(*capture, column).fillText());
                              if (status)
                                  emit exported(tr("The capture is saved as %1. A thread that was not reached has %2.")
                                                    .arg(path, asCsv ? tr("empty cells") : fill));
                              else if (status.error().kind != ErrorKind::Cancelled)
                                  emit refused(qt(status.error().message));
                          });
                  });
}

} // namespace warpglass::ui
