#pragma once

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

#include <memory>

namespace warpglass::client {

/// Runs `work` on another thread, and passes its result to `handler` on this one, unless `owner` has been destroyed.
template <typename Work, typename Handler>
void inBackground(QObject* owner, Work work, Handler handler) {
    using Value = decltype(work());
    auto* watcher = new QFutureWatcher<Value>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, owner, [watcher, handler] {
        watcher->deleteLater();
        handler(watcher->result());
    });
    const auto promise = std::make_shared<QPromise<Value>>();
    promise->start();
    watcher->setFuture(promise->future());
    QThreadPool::globalInstance()->start([promise, work] {
        promise->addResult(work());
        promise->finish();
    });
}

} // namespace warpglass::client
