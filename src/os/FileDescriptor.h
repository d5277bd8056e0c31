#pragma once

#include "core/Result.h"

#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace warpglass::os {

class FileDescriptor {
public:
    FileDescriptor() = default;
    explicit FileDescriptor(int number) : m_number(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept;
    ~FileDescriptor();

    explicit operator bool() const { return m_number >= 0; }
    int number() const { return m_number; }

private:
    int m_number = -1;
};

struct Pipe {
    FileDescriptor readEnd;
    FileDescriptor writeEnd;
};

Result<Pipe> openPipe();

/// The numbers of the descriptors that this process has open.
std::set<int> openDescriptors();

/// Blocks until everything is written.
bool writeAll(int descriptor, std::string_view bytes);

/// The system's words for `errno`.
std::string lastError();

} // namespace warpglass::os
