#include "shell/Capturer.h"

#include "client/Strings.h"
#include "dialogs/CaptureDialog.h"
#include "panels/CapturePage.h"
#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "shell/Launcher.h"
#include "widgets/Banners.h"
#include "widgets/SourceView.h"

namespace warpglass::ui {

using Topic = Banners::Topic;

Capturer::Capturer(client::DebugSession& session, Launcher& launcher, SourceArea& sources)
    : QObject(&sources), m_session(session), m_launcher(launcher), m_sources(sources), m_page(new CapturePage) {
    m_page->setParent(&sources);
    m_page->hide();
    auto& banners = sources.banners();
    connect(&session.capture(), &client::CaptureReceiver::captured, this, [this](const client::SharedCapture& capture) {
        m_page->present(capture);
        showPage();
    });
    connect(&session.capture(), &client::CaptureReceiver::failed, this, [this, &banners](const Error& error) {
        if (error.kind == ErrorKind::Cancelled)
            return;
        banners.post(Topic::Refusal,
                     {.text = qt(error.message), .actions = {{tr("Change the Capture…"), [this] { edit(m_last); }}}});
        if (m_session.state() == client::SessionState::Running)
            m_session.stop();
    });
    connect(m_page, &CapturePage::threadChosen, this, &Capturer::runTo);
    connect(m_page, &CapturePage::anotherWanted, this, [this] { edit(m_page->capture()->request); });
    connect(m_page, &CapturePage::refused, this,
            [&banners](const QString& text) { banners.post(Topic::Refusal, {.text = text}); });
    connect(m_page, &CapturePage::exported, this, [&banners](const QString& text) {
        banners.post(Topic::Refusal, {Banners::Severity::Information, text});
    });
}

void Capturer::ask() {
    const auto* view = m_sources.tabs().currentView();
    CaptureRequest request{view->path().toStdString(), view->cursorLine()};
    if (request.file == m_last.file && request.line == m_last.line)
        request = m_last;
    else if (const auto expression = view->expressionAtCursor(); !expression.isEmpty())
        request.expressions = {expression.toStdString()};
    edit(request);
}

void Capturer::showPage() {
    if (m_page->capture())
        m_sources.tabs().showPage(m_page, tr("Capture"));
    else
        m_sources.banners().post(
            Topic::Refusal,
            {Banners::Severity::Information,
             tr("Nothing is captured yet. Put the cursor on a kernel's line, and choose Debug > Capture the Grid.")});
}

void Capturer::edit(const CaptureRequest& request) {
    editCapture(m_sources.window(), request, [this](const CaptureRequest& chosen) {
        m_last = chosen;
        m_launcher.startCapture(chosen);
    });
}

void Capturer::runTo(const BlockIdx& block, const ThreadIdx& thread) {
    const auto& request = m_page->capture()->request;
    m_launcher.startTo({.file = request.file,
                        .line = m_page->capture()->shape.line,
                        .threads = onlyThreads(block, thread),
                        .launch = request.launch,
                        .firstHit = std::max(request.pass, 1U)});
}

} // namespace warpglass::ui
