#pragma once

#include "model/Capture.h"

#include <functional>

class QWidget;

namespace warpglass::ui {

/// Asks what to capture at the request's line. The request gives the form its initial values.
void editCapture(QWidget* parent, const CaptureRequest& request,
                 const std::function<void(const CaptureRequest&)>& start);

} // namespace warpglass::ui
