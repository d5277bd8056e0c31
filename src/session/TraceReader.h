#pragma once

#include "binary/LineTable.h"
#include "binary/Symbols.h"
#include "core/Activity.h"
#include "explain/FailedCalls.h"
#include "os/Files.h"

namespace warpglass::session {

/// Turns what the tracer writes, in pieces of any size, into activities and findings.
class TraceReader {
public:
    struct Harvest {
        std::vector<Activity> activities;
        std::vector<Finding> findings;
    };

    Harvest take(std::string_view bytes);

private:
    using Fields = std::vector<std::string_view>;
    struct HostFile {
        std::unique_ptr<os::MappedFile> bytes;
        std::vector<binary::Symbol> symbols;
        binary::LineTable lines;
    };

    void takeFailure(const Fields& fields, Harvest& harvest);
    Frame frameAt(std::string_view caller);
    const std::string& nameOf(std::string_view symbol);

    std::string m_unfinished;
    explain::FailedCalls m_calls;
    std::map<std::string, HostFile, std::less<>> m_files;
    std::map<std::string, Frame, std::less<>> m_frames;
    std::map<std::string, std::string, std::less<>> m_names;
};

} // namespace warpglass::session
