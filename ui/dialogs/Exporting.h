#pragma once

#include "client/export/NumberExport.h"

class QWidget;

namespace warpglass::ui {

using ExportWork = std::function<Status(const QString& path, const client::ExportWatcher& watcher)>;

/// Asks for a file, and writes it on another thread, with progress. The handler is not called if the user cancels.
void exportToFile(QWidget* parent, const QString& title, const QString& suggestedName, const ExportWork& work,
                  const std::function<void(const Result<QString>& path)>& handler);

} // namespace warpglass::ui
