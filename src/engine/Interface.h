#pragma once

namespace warpglass::engine {

/// The base of every interface of an engine. An implementation is used in place, and never copied.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;
};

} // namespace warpglass::engine
