#include "dialogs/Exporting.h"

#include "client/Background.h"
#include "dialogs/FileDialogs.h"

#include <QProgressDialog>
#include <QTimer>

namespace warpglass::ui {

void exportToFile(QWidget* parent, const QString& title, const QString& suggestedName, const ExportWork& work,
                  const std::function<void(const Result<QString>&)>& handler) {
    chooseNewFile(parent, title, suggestedName, [=](const QString& path) {
        // The percentage is shared with the worker thread. It is set to -1 to cancel the export.
        const auto percent = std::make_shared<std::atomic<int>>(0);
        auto* progress = new QProgressDialog(QObject::tr("Exporting…"), QObject::tr("Cancel"), 0, 100, parent);
        progress->setMinimumDuration(500);
        auto* timer = new QTimer(progress);
        QObject::connect(timer, &QTimer::timeout, progress,
                         [=] { *percent < 0 ? void() : progress->setValue(*percent); });
        QObject::connect(progress, &QProgressDialog::canceled, parent, [percent] { *percent = -1; });
        QObject::connect(progress, &QObject::destroyed, [percent] { *percent = -1; });
        timer->start(100);
        const auto watcher = [percent](int done) {
            int last = *percent;
            return last >= 0 && percent->compare_exchange_strong(last, done);
        };
        client::inBackground(
            progress, [=] { return work(path, watcher); },
            [=](const Status& status) {
                progress->deleteLater();
                if (status || status.error().kind != ErrorKind::Cancelled)
                    handler(status ? Result(path) : status.error());
            });
    });
}

} // namespace warpglass::ui
