#pragma once

namespace warpglass::engine {

/// The base class of the engine interfaces. It gives them a virtual destructor and forbids copying.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;
};

} // namespace warpglass::engine
