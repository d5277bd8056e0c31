#include "probes/Toolchain.h"

#include "base/Text.h"
#include "binary/FrameRepair.h"
#include "platform/CommandOutput.h"
#include "platform/TemporaryFolder.h"

namespace warpglass::probes {
namespace {

const std::string outputFile = "product";

/// Identifies a tool in a cache key. The text changes when the toolkit is upgraded in place.
std::string identityOf(const platform::Path& tool) {
    std::error_code ignored;
    return concat(platform::resolved(tool).string(), " ", std::filesystem::file_size(tool, ignored), " ",
                  std::filesystem::last_write_time(tool, ignored).time_since_epoch().count());
}

} // namespace

Result<std::string> Toolchain::run(std::vector<std::string> arguments, const Files& inputs) {
    const auto name = arguments.front();
    const auto tool = platform::findOnPath(name, m_searchPath);
    if (!tool)
        return Error{ErrorKind::Unavailable, concat("The CUDA toolkit's ", name, " was not found.")};
    auto cacheKey = concat(identityOf(*tool), "\n", join(arguments, "\n"), "\n");
    for (const auto& [file, bytes] : inputs)
        cacheKey += concat(bytes.size(), "\n", bytes);
    if (auto cached = m_cache.find(cacheKey))
        return std::move(*cached);
    if (m_cacheOnly)
        return Error{ErrorKind::WrongState, "Rebuilding it would take long."};

    WG_TRY(folder, platform::TemporaryFolder::create());
    for (const auto& [file, bytes] : inputs)
        WG_CHECK(platform::writeFile(folder->path() / file, bytes));
    arguments.front() = platform::absolute(*tool);
    m_supervisor.report({concat("Rebuilding a module with ", name)});
    const auto ends = platform::capture(m_loop, m_supervisor, {{.arguments = arguments, .cwd = folder->path()}},
                                        std::chrono::hours(1), platform::Until::Exit);
    m_supervisor.report({});
    WG_CHECK(ends);
    const auto& end = ends->front();
    auto bytes = platform::readFile(folder->path() / outputFile);
    if (bytes.empty() || !end.succeeded) {
        const auto said = trim(end.output);
        return failure(concat(name, " failed", said.empty() ? "." : concat(": ", said.substr(0, said.find('\n')))));
    }
    m_cache.keep(cacheKey, bytes);
    return bytes;
}

Result<std::string> Toolchain::assemble(std::string_view ptx, const binary::Architecture& target,
                                        std::string_view options) {
    std::vector<std::string> arguments{"ptxas", "-m64", "-arch=" + target.name()};
    for (const auto option : split(options, ' ')) {
        if (!option.empty())
            arguments.emplace_back(option);
    }
    arguments.insert(arguments.end(), {"module.ptx", "-o", outputFile});
    return run(arguments, {{"module.ptx", ptx}});
}

Result<std::string> Toolchain::link(const std::vector<std::string>& cubins, const binary::Architecture& target,
                                    bool forDebugging) {
    std::vector<std::string> arguments{"nvlink", "-m64", "--arch=" + target.name(), "-o", outputFile};
    if (forDebugging)
        arguments.emplace_back("-g");
    Files inputs;
    for (const auto& cubin : cubins) {
        arguments.push_back(concat(inputs.size(), ".cubin"));
        inputs[arguments.back()] = cubin;
    }
    WG_TRY(linked, run(arguments, inputs));
    return binary::patched(linked, binary::cubinRepairs(linked));
}

Result<std::string> Toolchain::pack(const std::string& cubin, const binary::Architecture& target, bool forDebugging,
                                    bool isLinked) {
    std::vector<std::string> arguments{
        "fatbinary", "-64", "--compress=false", "--create=" + outputFile,
        concat("--image3=kind=elf,sm=", replaceAll(target.name(), "sm_", ""), ",file=module.cubin")};
    if (forDebugging)
        arguments.emplace_back("-g");
    if (isLinked)
        arguments.emplace_back("-link");
    return run(arguments, {{"module.cubin", cubin}});
}

} // namespace warpglass::probes
