#pragma once

#include "model/BuiltSource.h"

#include <map>
#include <optional>

namespace warpglass::probes {

/// The text of the debugged program's source files, from this machine or from copies that the front end has sent.
class SourceTexts {
public:
    /// Like the file system that it stands in front of, there is one for the whole process.
    static SourceTexts& instance();

    /// Takes the sizes that a module records, and gives the files that this machine does not have as they were built.
    std::vector<std::string> noteBuilt(const std::vector<BuiltSource>& sources);
    /// `file` may be another name than the one that the debug information records.
    void addCopy(const std::string& file, std::string text);
    void clear();

    /// Takes the name that the debug information records.
    std::optional<std::string> textOf(const std::string& file) const;
    /// Goes up with each copy, so that what was concluded without it can be dropped.
    unsigned revision() const { return m_revision; }

private:
    bool isOnDisk(const std::string& file) const;

    std::map<std::string, std::uint64_t> m_builtSizes;
    std::map<std::string, std::string> m_copies;
    unsigned m_revision = 0;
};

} // namespace warpglass::probes
