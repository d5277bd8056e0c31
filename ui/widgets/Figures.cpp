#include "widgets/Figures.h"

#include "client/Strings.h"
#include "models/Colors.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"
#include "widgets/Histogram.h"

#include <QHeaderView>
#include <QPainter>

namespace warpglass::ui {
namespace {

QIcon swatch(std::uint8_t shade) {
    QPixmap pixmap(24, 24);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(QColor::fromRgba(HeatMap::colorOf(shade)));
    if (shade == HeatMap::Unreached)
        QPainter(&pixmap).fillRect(pixmap.rect(), QBrush(colors().muted, Qt::BDiagPattern));
    return pixmap;
}

} // namespace

Figures::Figures(const char* name, QString absentTitle, QString totalTitle)
    : m_absentTitle(std::move(absentTitle)), m_totalTitle(std::move(totalTitle)), m_histogram(new Histogram),
      m_rows(new RowsModel({tr("Figure"), tr("Value")}, this)) {
    auto* list = flatList(name, m_rows);
    list->setHeaderHidden(true);
    list->setMinimumHeight(40);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    setFixedWidth(31 * fontMetrics().horizontalAdvance('0'));
    tightColumn(this, {{m_histogram, 1}, {list, 2}})->setContentsMargins(6, 4, 6, 0);
    onRowChosen(list, this, [this](const QModelIndex& index) {
        if (const auto example = m_examples.at(static_cast<std::size_t>(index.row())))
            emit chosen(*example);
    });
}

void Figures::setMap(const std::shared_ptr<const HeatMap>& map) {
    m_histogram->setMap(map);
    if (!map)
        return m_rows->setRows({});
    const auto& summary = map->summary();
    const auto& values = map->values();
    std::vector<RowsModel::Row> rows;
    m_examples.clear();
    const auto add = [&](const QString& name, const QString& text, std::uint8_t shade,
                         std::optional<std::uint64_t> example) {
        rows.push_back({.cells = {name, text},
                        .icon = swatch(shade),
                        .toolTip = example ? tr("Click to go to the first of them.") : ""});
        m_examples.push_back(example);
    };
    const auto count = [](std::uint64_t number) { return QLocale().toString(static_cast<qulonglong>(number)); };
    add(tr("Min"), summary.least ? qt(values.text(*summary.least)) : tr("none"), 0, summary.least);
    add(tr("Max"), summary.greatest ? qt(values.text(*summary.greatest)) : tr("none"), HeatMap::Infinite - 1,
        summary.greatest);
    add(tr("NaN"), count(summary.nans), HeatMap::NotANumber, summary.firstNan);
    add(tr("Infinite"), count(summary.infinities), HeatMap::Infinite, summary.firstInfinity);
    add(m_absentTitle, count(values.size() - summary.present), HeatMap::Unreached, summary.firstAbsent);
    add(m_totalTitle, count(values.size()), HeatMap::NotReached, std::nullopt);
    m_rows->setRows(std::move(rows));
}

} // namespace warpglass::ui
