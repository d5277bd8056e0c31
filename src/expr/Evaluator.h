#pragma once

#include "base/Interface.h"
#include "expr/Scope.h"

#include <unordered_map>

namespace warpglass::expr {

/// The value of a term. An address in shared, local or parameter memory is an offset into that space.
struct Word {
    std::uint64_t bits = 0;
    std::optional<MemorySpace> space;
};

/// The name under which `ThreadState::coordinate` gives the launch's dynamic shared memory, if the engine knows that.
constexpr std::string_view dynamicSharedBytes = "dynamicSharedBytes";

/// What an engine reads in one stopped thread. An error of kind `BadInput` means that a value cannot be had, and one of
/// kind `WrongState` that it has been asked for and will be there on another try.
class ThreadState : public Interface {
public:
    virtual Result<std::uint64_t> valueOf(const Symbol& symbol) = 0;
    /// Returns the address that the symbol's locator stands for.
    virtual Result<std::uint64_t> addressOf(const Symbol& symbol) = 0;
    /// `name` is like "blockIdx.x".
    virtual Result<std::uint64_t> coordinate(std::string_view name) = 0;
    /// The bytes stay valid for as long as this object. An address without a space is one that the program could use.
    virtual Result<std::string_view> bytesAt(const Word& address, std::uint64_t size) = 0;
    /// A recording knows memory byte by byte, so neighbouring bytes may be missing for different reasons.
    virtual bool isRecorded() const { return false; }
};

/// Whether an error only concerns one value, so that the work can go on with the next.
inline bool concernsOneValue(const Error& error) {
    return error.kind == ErrorKind::BadInput || error.kind == ErrorKind::Unavailable ||
           error.kind == ErrorKind::WrongState;
}

/// How far a walk along a container's nodes has come. It is kept, so that a page of elements takes one walk.
struct NodeCursor {
    std::uint64_t position = 0;
    std::uint64_t node = 0;     ///< It is 0 until the walk has begun.
    std::uint64_t landmark = 0; ///< An earlier node. To meet it again means that the links form a loop.
};

/// The back end that works out terms here, from what it reads in a stopped thread. A variable that is optimized out
/// gives an error of kind `Unavailable`.
class Evaluator {
public:
    explicit Evaluator(ThreadState& thread) : m_thread(thread) {}

    Result<Word> evaluate(const TermRef& term);
    Result<std::uint64_t> numberOf(const TermRef& term);
    ThreadState& thread() const { return m_thread; }

private:
    Result<Word> remembered(const TermRef& term);
    Result<Word> work(const Term& term);
    Result<Word> variable(const Term& term);
    Result<Word> combine(const Term& term, std::vector<Word> operands);
    Status alignSpaces(Word& first, Word& second);
    Result<std::uint64_t> sharedBytesFrom(std::uint64_t start);
    Result<Word> walk(const Term& term);

    ThreadState& m_thread;
    std::unordered_map<const Term*, Result<Word>> m_known;
    std::map<std::uint64_t, NodeCursor> m_cursors; ///< By the address of the container's header.
    std::uint64_t m_currentNode = 0;
};

} // namespace warpglass::expr
