#pragma once

#include "client/settings/Profile.h"

#include <QScrollArea>

class QGridLayout;

namespace warpglass::ui {

class WelcomePage final : public QScrollArea {
    Q_OBJECT
public:
    explicit WelcomePage(client::Profile& profile);

    void addChoice(QAction* action, const QString& explanation);

signals:
    void dumpChosen(const QString& path);

private:
    void listRecentDumps(const std::vector<std::string>& paths);

    QGridLayout* m_choices;
    QWidget* m_recent;
};

} // namespace warpglass::ui
