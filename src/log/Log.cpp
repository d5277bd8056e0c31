#include "log/Log.h"

// Without this, every process that we start would inherit the log file.
#define SPDLOG_PREVENT_CHILD_FD

#include <filesystem>
#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

namespace warpglass::log {
namespace {

std::unique_ptr<spdlog::logger>& logger() {
    static std::unique_ptr<spdlog::logger> instance;
    return instance;
}

void write(spdlog::level::level_enum level, std::string_view message) {
    if (logger())
        logger()->log(level, spdlog::string_view_t(message.data(), message.size()));
}

} // namespace

void start(const std::string& folder, const std::string& name) {
    constexpr std::size_t fileSize = std::size_t{2} << 20U;
    constexpr std::size_t olderFiles = 2;
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
    try {
        auto sink =
            std::make_shared<spdlog::sinks::rotating_file_sink_mt>(folder + "/" + name + ".log", fileSize, olderFiles);
        logger() = std::make_unique<spdlog::logger>(name, std::move(sink));
        logger()->set_pattern("%Y-%m-%d %H:%M:%S.%e %P %l: %v");
        logger()->set_error_handler([](const std::string&) {});
        logger()->flush_on(spdlog::level::info);
    } catch (const spdlog::spdlog_ex&) {
        logger().reset();
    }
}

void info(std::string_view message) {
    write(spdlog::level::info, message);
}

void warning(std::string_view message) {
    write(spdlog::level::warn, message);
}

} // namespace warpglass::log
