#include "panels/BuildPanel.h"

#include "client/Strings.h"
#include "models/RowsModel.h"
#include "widgets/Controls.h"
#include "widgets/Theme.h"

namespace warpglass::ui {

BuildPanel::BuildPanel(client::Builder& builder) {
    auto* rows = new RowsModel({tr("Message")}, this);
    auto* view = flatList("buildOutput", rows);
    view->setHeaderHidden(true);
    view->setFont(codeFont());
    tightColumn(this, {view});
    setFocusProxy(view);
    setEmptyText(view, tr("A configuration can have a build command, which runs first. What it prints appears here."));

    connect(&builder, &client::Builder::built, this,
            [=, this](const protocol::BuildReply& result, const QString& folder) {
                m_lines = client::readBuildOutput(qt(result.output), folder);
                std::vector<RowsModel::Row> all;
                for (const auto& line : m_lines) {
                    all.push_back({.cells = {line.text},
                                   .icon = icon(line.isError          ? Glyph::Error
                                                : line.file.isEmpty() ? Glyph::Blank
                                                                      : Glyph::Warning),
                                   .toolTip = line.text});
                }
                rows->setRows(std::move(all));
                setEmptyText(view, result.succeeded ? tr("The build succeeded, and printed nothing.")
                                                    : tr("The build failed, and printed nothing."));
                const auto error = std::ranges::find_if(m_lines, &client::BuildLine::isError) - m_lines.begin();
                view->setCurrentIndex(rows->index(std::min(static_cast<int>(error), rows->rowCount() - 1), 0));
            });
    onRowChosen(view, this, [this](const QModelIndex& index) {
        if (const auto& line = m_lines.at(static_cast<std::size_t>(index.row())); !line.file.isEmpty())
            emit placeActivated(line.file, line.line);
    });
}

} // namespace warpglass::ui
