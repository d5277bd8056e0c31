#pragma once

#include "models/RowsModel.h"
#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

/// Lists the steps that made a value in a recording. The list stays while the user visits them.
class OriginPanel final : public StopView {
    Q_OBJECT

public:
    explicit OriginPanel(Inspector& inspector);

    void showOrigin(const QString& expression);

private:
    static constexpr int inputColumn = 3;

    void readSeparately() override;
    void present(const Snapshot& snapshot) override;
    void markStale() override {}
    void clear() override;

    void showLinks();
    void offerInputs(const QModelIndex& cell);
    /// Replaces the rows after this one with the origin of another of its inputs.
    void followInput(std::size_t row, const OriginInput& input);

    QLineEdit* m_expression = lineEdit("originExpression", tr("A variable, a member or an element"));
    QLabel* m_note = plainLabel({}, "originNote");
    RowsModel* m_rows = new RowsModel({tr("Value"), tr("Where"), tr("Thread"), tr("Input followed"), tr("How")}, this);
    QTreeView* m_view = flatList("origin", m_rows);
    std::vector<OriginLink> m_links;
    bool m_isCut = false;
    QString m_heading;
    bool m_isAsked = false;
};

} // namespace warpglass::ui
