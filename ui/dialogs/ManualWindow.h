#pragma once

#include <QWidget>

namespace warpglass::ui {

class ManualView;

/// Shows the manual, whose pages are built into the program, in a window that can stand beside the main one.
class ManualWindow final : public QWidget {
    Q_OBJECT
public:
    explicit ManualWindow(QWidget* parent);

    /// Takes a file of the `docs` folder, with or without the anchor of a heading: "user-guide.md#keys".
    void showPage(const QString& page);

signals:
    void sampleWanted();

private:
    QLayout* buildControls();
    /// Selects the next occurrence of the text, which may be on another page.
    bool findNext(const QString& text);
    void placeBesideMainWindow();

    QStringList m_pages;
    ManualView* m_view;
};

} // namespace warpglass::ui
