#pragma once

#include "models/ArrayTable.h"
#include "models/ArrayViews.h"
#include "panels/Inspector.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QStackedWidget;
class QTableView;

namespace warpglass::ui {

class Figures;
class HeatMapView;
class PlotView;

/// What a pointer or an array holds, as a table, a plot, a heat map or an image. It is read again at each stop.
class ArrayPage final : public StopPage {
    Q_OBJECT

public:
    ArrayPage(Inspector& inspector, QWidget* parent);

    void showArray(const QString& expression);
    /// Whether what it shows is of this stop and these choices.
    bool isCurrent() const { return m_isCurrent; }

private:
    enum Mode { Table, Plot, Map, Image };

    /// What the bytes depend on.
    struct Source {
        unsigned revision = 0;
        MemoryPlace place;
        client::ArrayShape shape;

        bool operator==(const Source&) const = default;
    };

    QLayout* subjectControls();
    QLayout* viewControls();
    void readAlone() override;
    void markStale() override;
    void clear() override;
    void takeChoices();
    void readAt(const MemoryRead& located);
    void draw(const std::function<std::shared_ptr<const client::ArrayData>()>& array);
    void showViews(const std::shared_ptr<const ArrayViews>& views);
    void showProblem(const QString& text);
    void showElement(std::optional<std::uint64_t> index);
    void reveal(std::uint64_t index);
    void goToTyped();
    void exportTo(bool asCsv);

    ArrayTable m_rows;
    QLineEdit* m_field;
    QComboBox* m_type;
    QLineEdit* m_shape;
    QLineEdit* m_pitch;
    QComboBox* m_mode;
    QComboBox* m_component;
    QLineEdit* m_goTo;
    QTableView* m_table;
    PlotView* m_plot;
    HeatMapView* m_map;
    QLabel* m_problem;
    QStackedWidget* m_stack;
    Figures* m_figures;
    QLabel* m_readout;
    QList<QWidget*> m_needData;

    std::string m_expression;
    client::ArrayChoices m_choices;
    Source m_source;
    std::string m_gapReason;
    std::shared_ptr<const ArrayViews> m_views;
    unsigned m_drawing = 0;
    bool m_isCurrent = false;
};

} // namespace warpglass::ui
