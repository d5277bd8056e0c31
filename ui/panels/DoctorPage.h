#pragma once

#include "model/Checkup.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;
class QScrollArea;

namespace warpglass::ui {

/// The doctor's report on the target, the active configuration's program and its breakpoints.
class DoctorPage final : public QWidget {
    Q_OBJECT

public:
    using Handler = std::function<void(const Result<Checkup>&)>;
    using Examiner = std::function<void(bool selfTest, QObject* owner, const Handler& handler)>;

    explicit DoctorPage(Examiner examiner);

    void examine(bool selfTest = false);
    const Checkup& checkup() const { return m_checkup; }

signals:
    void examined(const warpglass::Checkup& checkup);
    void offerTaken(const warpglass::Offer& offer);

private:
    void present(const Result<Checkup>& checkup);
    QWidget* detailsOf(const Check& check);
    void setBusy(bool busy);

    Examiner m_examiner;
    Checkup m_checkup;
    QLabel* m_summary;
    QScrollArea* m_checks;
    QList<QPushButton*> m_buttons;
};

} // namespace warpglass::ui
