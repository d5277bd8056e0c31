#pragma once

#include "support/Environment.h"

namespace warpglass::test {

/// A folder with an awkward name, and in it `tests/data/launch.json` as Windows saves it, with its task and its `.env`.
inline QString editorWorkspace() {
    auto folder = freshFolder() + "/my $(app); é";
    writeFile(folder + "/.vscode/launch.json",
              "\xEF\xBB\xBF" + readFile("tests/data/launch.json").replace("\n", "\r\n"));
    writeFile(folder + "/.vscode/tasks.json", R"({"tasks": [
        {"label": "first", "type": "process", "command": "touch", "args": ["${workspaceFolder}/first"]},
        {"label": "build", "type": "shell", "command": "touch \"${workspaceFolder}/built\"", "dependsOn": "first"},]})");
    writeFile(folder + "/.env", "# comment\r\n A = \"1\" \r\nB=2\r\nunset B\r\nnonsense\r\nLD_BIND_NOW=1\r\n");
    return folder;
}

} // namespace warpglass::test
