#pragma once

#include "client/session/DebugSession.h"

#include <QWidget>

namespace warpglass::ui {

class FindingsPanel final : public QWidget {
    Q_OBJECT
public:
    explicit FindingsPanel(client::DebugSession& session);

signals:
    void placeActivated(const QString& file, int line);
    void offerTaken(const warpglass::Offer& offer);

private:
    void listOffers(const std::vector<Finding>& findings, int current);

    QWidget* m_offers = new QWidget;
};

} // namespace warpglass::ui
