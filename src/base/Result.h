#pragma once

#include <string>
#include <utility>
#include <variant>

namespace warpglass {

enum class ErrorKind {
    BadInput,    ///< What was asked for cannot be done: a wrong path, expression or coordinate.
    WrongState,  ///< The request needs another state, such as a stopped program.
    Unavailable, ///< The machine lacks something that debugging needs.
    Failed,      ///< The debugger, the agent or the system failed.
    Cancelled,
    EndOfRecording, ///< A recording goes no further in the direction that was asked for.
};

/// A range of bytes in a text. `end` is just beyond the last.
struct TextRange {
    std::size_t start = 0;
    std::size_t end = 0;

    bool operator==(const TextRange&) const = default;
    bool isEmpty() const { return end <= start; }
};

/// The message is a whole sentence, fit to show to the user.
struct Error {
    ErrorKind kind = ErrorKind::Failed;
    std::string message;
    TextRange culprit; ///< For an expression, the part that is wrong.
};

inline Error badInput(std::string message) {
    return {ErrorKind::BadInput, std::move(message)};
}

inline Error failure(std::string message) {
    return {ErrorKind::Failed, std::move(message)};
}

inline Error cancelled() {
    return {ErrorKind::Cancelled, "Cancelled."};
}

struct Done {};

template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : m_content(std::move(value)) {}
    Result(Error error) : m_content(std::move(error)) {}

    explicit operator bool() const { return m_content.index() == 0; }
    T& operator*() { return std::get<0>(m_content); }
    const T& operator*() const { return std::get<0>(m_content); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const Error& error() const { return std::get<1>(m_content); }

private:
    std::variant<T, Error> m_content;
};

using Status = Result<Done>;

} // namespace warpglass

/// Returns the error of a `Result` from the calling function.
#define WG_CHECK(expression)                                                                                           \
    do {                                                                                                               \
        if (const auto& wgChecked = (expression); !wgChecked)                                                          \
            return wgChecked.error();                                                                                  \
    } while (false)

/// Declares `name` as the value of a `Result`, or returns its error from the calling function.
#define WG_TRY(name, expression)                                                                                       \
    auto name##OrError = (expression);                                                                                 \
    if (!name##OrError)                                                                                                \
        return name##OrError.error();                                                                                  \
    auto& name = *name##OrError // NOLINT(bugprone-macro-parentheses): a declarator takes none
