#pragma once

namespace warpglass::platform {

/// A library that may or may not be installed. It stays loaded, because GPU drivers do not survive unloading.
class SharedLibrary {
public:
    SharedLibrary(const char* linuxName, const char* windowsName);

    explicit operator bool() const { return m_handle != nullptr; }

    static constexpr int missingFunction = -1;

    /// Calls a C function that returns a status. The arguments must have exactly the types that it takes.
    template <typename... Arguments>
    int call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(find(name));
        return function != nullptr ? function(arguments...) : missingFunction;
    }

private:
    void* find(const char* name) const;

    void* m_handle;
};

} // namespace warpglass::platform
