#pragma once

#include <QTextBrowser>

namespace warpglass::ui {

/// Typesets one page of the manual, and follows its links.
class ManualView final : public QTextBrowser {
    Q_OBJECT
public:
    ManualView();

signals:
    /// The user has followed the tutorial's link to the recording that comes with the program.
    void sampleWanted();

private:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override;
    QVariant loadResource(int type, const QUrl& url) override;
    void changeEvent(QEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void typeset();
};

} // namespace warpglass::ui
