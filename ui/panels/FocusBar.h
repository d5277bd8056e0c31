#pragma once

#include "panels/Inspector.h"
#include "widgets/Controls.h"

namespace warpglass::ui {

/// Shows the focus by kernel, block and thread, and moves it to what is typed there.
class FocusBar final : public StopView {
    Q_OBJECT
public:
    FocusBar(Inspector& inspector, QAction* previousWarp, QAction* nextWarp);

signals:
    void refused(const QString& message);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override {}
    void clear() override;
    void showFocus();
    void applyTyped();

    QComboBox* m_kernels = new QComboBox;
    QLineEdit* m_block = lineEdit("focusBlock", "x,y,z");
    QLineEdit* m_thread = lineEdit("focusThread", "x,y,z");
};

} // namespace warpglass::ui
