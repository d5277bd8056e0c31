#include "shell/ProgramNames.h"

#include "shell/Launcher.h"

namespace warpglass::ui {

void ProgramNames::askFile(protocol::ListNames request, QObject* owner, const Handler& handler) {
    const auto launch = m_launcher.activeLaunch();
    if (launch.program.empty() ||
        (m_session.state() != client::SessionState::Idle && !m_session.capabilities().runsProgram))
        return handler({});
    m_session.files().prepare(launch, owner, [this, request, owner, handler](const Result<Launch>& prepared) mutable {
        if (!prepared)
            return handler({});
        request.launch = *prepared;
        m_session.connection().send(request, owner, [handler](const Result<protocol::NameList>& list) {
            handler(list ? list->names : std::vector<std::string>());
        });
    });
}

void ProgramNames::complete(const std::string& text, const ExpressionPlace& place, QObject* owner,
                            const Handler& handler) {
    const auto askStop = [this, text, owner, handler] {
        m_session.snapshot({.complete = text}, owner,
                           [handler](const Snapshot& snapshot) { handler(snapshot.completions); });
    };
    if (place.file.empty())
        return askStop();
    // The file tells only of kernels. In host code, the names at the stop are the best that there is.
    askFile({.file = place.file, .line = place.line, .text = text}, owner, [askStop, handler](const auto& names) {
        handler(names);
        if (names.empty())
            askStop();
    });
}

void ProgramNames::listKernels(QObject* owner, const Handler& handler) {
    askFile({}, owner, handler);
    m_session.snapshot({.resources = true}, owner, [handler](const Snapshot& snapshot) {
        std::vector<std::string> names;
        for (const auto& device : snapshot.resources.value_or(Resources()).devices) {
            for (const auto& context : device.contexts) {
                for (const auto& module : context.modules) {
                    if (module.debugLevel != DebugLevel::None)
                        names.insert(names.end(), module.kernels.begin(), module.kernels.end());
                }
            }
        }
        handler(names);
    });
}

} // namespace warpglass::ui
