#pragma once

#include "client/Strings.h"
#include "support/Window.h"

#include <QProcess>

namespace warpglass::test {

inline bool pythonHas(const char* module) {
    const QString script = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))";
    return QProcess::execute("python3", {"-c", script, module}) == 0;
}

inline void runScript(Window& window, const QString& script, const std::string& place,
                      const QStringList& arguments = {}) {
    std::vector<std::string> words;
    for (const auto& argument : arguments)
        words.push_back(argument.toStdString());
    window.main().openFromCommandLine(qt(projectFile(script)), words);
    window.settle();
    window.session().breakpoints().add(*parseBreakpoint(place));
    window.press(Qt::Key_F5);
    window.settle();
}

} // namespace warpglass::test
