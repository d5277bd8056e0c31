#include "client/Strings.h"
#include "dialogs/CaptureDialog.h"
#include "dialogs/ManualWindow.h"
#include "panels/ArrayPage.h"
#include "panels/CapturePage.h"
#include "panels/DisassemblyPage.h"
#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "shell/Actions.h"
#include "shell/Launcher.h"
#include "shell/WindowParts.h"
#include "widgets/Banners.h"
#include "widgets/SourceView.h"

namespace warpglass::ui {
namespace {

/// Asks what to capture, shows the result on the capture page, and runs to the thread that is chosen there.
class Capturer final : public QObject {
public:
    explicit Capturer(const WindowParts& parts)
        : QObject(&parts.sources), m_session(parts.session), m_launcher(parts.launcher), m_sources(parts.sources) {
        m_page->setParent(&m_sources);
        m_page->hide();
        connect(&m_session.capture(), &client::CaptureReceiver::captured, this,
                [this](const client::SharedCapture& capture) {
                    m_page->present(capture);
                    showPage();
                });
        connect(&m_session.capture(), &client::CaptureReceiver::failed, this, [this](const Error& error) {
            if (error.kind == ErrorKind::Cancelled)
                return;
            m_sources.banners().post(
                Banners::Topic::Refusal,
                {.text = qt(error.message), .actions = {{tr("Change the Capture…"), [this] { edit(m_last); }}}});
            if (m_session.state() == client::SessionState::Running)
                m_session.stop();
        });
        connect(m_page, &CapturePage::threadChosen, this, &Capturer::runTo);
        connect(m_page, &CapturePage::newCaptureRequested, this, [this] { edit(m_page->capture()->request); });
        connect(m_page, &CapturePage::refused, &parts.inspector, &Inspector::refused);
        connect(m_page, &CapturePage::exported, &parts.inspector, &Inspector::informed);
        connect(&parts.actions, &Actions::captureWanted, this, &Capturer::askAtCursor);
        connect(&parts.actions, &Actions::lastCaptureWanted, this, &Capturer::showPage);
    }

private:
    void askAtCursor() {
        const auto* view = m_sources.tabs().currentView();
        CaptureRequest request{view->path().toStdString(), view->cursorLine()};
        if (request.file == m_last.file && request.line == m_last.line)
            request = m_last;
        else if (const auto expression = view->expressionAtCursor(); !expression.isEmpty())
            request.expressions = {expression.toStdString()};
        edit(request);
    }

    void showPage() {
        if (m_page->capture())
            m_sources.tabs().showPage(m_page, tr("Capture"));
        else
            m_sources.banners().post(
                Banners::Topic::Refusal,
                {Banners::Severity::Information, tr("Nothing is captured yet. Put the cursor on a kernel's line, and "
                                                    "choose Debug > Capture the Grid.")});
    }

    void edit(const CaptureRequest& request) {
        editCapture(m_sources.window(), request, [this](const CaptureRequest& chosen) {
            m_last = chosen;
            m_launcher.startCapture(chosen);
        });
    }

    void runTo(const BlockIdx& block, const ThreadIdx& thread) {
        const auto& request = m_page->capture()->request;
        m_launcher.startTo({.file = request.file,
                            .line = m_page->capture()->shape.line,
                            .threads = onlyThreads(block, thread),
                            .launch = request.launch,
                            .firstHit = std::max(request.pass, 1U)});
    }

    client::DebugSession& m_session;
    Launcher& m_launcher;
    SourceArea& m_sources;
    CapturePage* m_page = new CapturePage;
    CaptureRequest m_last;
};

} // namespace

void addPages(const WindowParts& parts) {
    auto& sources = parts.sources;
    auto* array = new ArrayPage(parts.inspector, &sources);
    const auto showArray = [&sources, array](const QString& expression) {
        if (!expression.isEmpty())
            array->showArray(expression);
        sources.tabs().showPage(array, ArrayPage::tr("Array"));
        array->setFocus();
    };
    QObject::connect(&parts.inspector, &Inspector::arrayWanted, array, showArray);
    QObject::connect(&parts.actions, &Actions::arrayWanted, array, showArray);

    auto* code = new DisassemblyPage(parts.inspector, sources);
    const auto showCode = [&sources, code] {
        sources.tabs().showPage(code, DisassemblyPage::tr("Disassembly"));
        code->setFocus();
    };
    QObject::connect(&sources, &SourceArea::disassemblyWanted, code, showCode);
    QObject::connect(&parts.actions, &Actions::disassemblyWanted, code, showCode);

    auto* manual = new ManualWindow(&sources);
    QObject::connect(&parts.actions, &Actions::manualWanted, manual, &ManualWindow::showPage);
    QObject::connect(manual, &ManualWindow::sampleWanted, parts.actions["openSample"], &QAction::trigger);

    new Capturer(parts);
}

} // namespace warpglass::ui
