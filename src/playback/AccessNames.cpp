#include "playback/AccessNames.h"

#include "base/Text.h"
#include "binary/Symbols.h"
#include "expr/Checker.h"
#include "playback/DataFlow.h"
#include "record/Effects.h"

#include <algorithm>
#include <span>

namespace warpglass::playback {
namespace {

/// One of the pointers that an address was worked out from.
struct BasePointer {
    std::uint64_t value = 0;
    std::string_view registerName;
    std::string_view parameter;              ///< The PTX parameter that it was read from, if any.
    std::optional<std::uint64_t> loadedFrom; ///< The address that it was loaded from, if any.
};

/// Returns the pointer that an instruction has passed on, or has added an index to.
std::optional<DataFlow::Touch> pointerBefore(const DataFlow& flow, const DataFlow::Touch& at) {
    const auto& statement = flow.statementAt(at.moment);
    if (statement.name.starts_with("ld.param"))
        return flow.passedTo(at).source;
    if (!isAnyOf(statement.operation(), {"mov", "add", "sub", "mad", "selp"}) && !statement.name.starts_with("cvta.to"))
        return std::nullopt;
    const auto distanceTo = [&, result = flow.bitsAt(at).value_or(0)](const DataFlow::Touch& input) {
        const auto difference = flow.bitsAt(input).value_or(0) - result;
        return std::min(difference, 0 - difference);
    };
    std::optional<DataFlow::Touch> nearest;
    for (std::size_t operand = 1; operand < statement.operands.size(); ++operand) {
        const auto input = flow.writerOf(at, statement.operands[operand]);
        if (input && (!nearest || distanceTo(*input) < distanceTo(*nearest)))
            nearest = input;
    }
    return nearest;
}

/// The latest comes first. The sum of a pointer and an index, which is the address itself, is left out.
std::vector<BasePointer> basePointersOf(const Playback& playback, const DataFlow::Touch& at) {
    constexpr std::size_t mostPointers = 1000;
    const auto& trace = playback.trace();
    const DataFlow flow(playback);
    const auto access = record::accessOf(flow.statementAt(at.moment));
    if (!access || access->isOnStack())
        return {};
    if (const auto variable = trace.addressOf(access->base))
        return {{*variable}};
    auto pointer = flow.writerOf(at, access->base);
    if (pointer && flow.statementAt(pointer->moment).operation() == "add")
        pointer = pointerBefore(flow, *pointer);
    std::vector<BasePointer> pointers;
    const auto lane = at.thread % lanesPerWarp;
    for (; pointer && trace.stepAt(pointer->moment).bits == 64 && pointers.size() < mostPointers;
         pointer = pointerBefore(flow, *pointer)) {
        const auto& step = trace.stepAt(pointer->moment);
        const auto& statement = step.point.statement();
        pointers.push_back(
            {trace.valueAt(pointer->moment, lane), step.name,
             statement.name.starts_with("ld.param") ? slotOf(statement).first : "",
             step.role == Role::Load ? std::optional(trace.addressAt(pointer->moment, lane)) : std::nullopt});
    }
    return pointers;
}

/// A variable, or what a pointer points to, with an expression for it.
struct Region {
    std::string name;
    expr::TypeRef type;
    std::uint64_t start = 0;
};

struct Pointee : Region {
    std::string locator;                    ///< The register or the parameter that holds the pointer, if any.
    std::optional<std::uint64_t> pointerAt; ///< The pointer's own address, if it is in memory.

    bool wasReadAs(const BasePointer& pointer) const {
        return pointerAt ? pointerAt == pointer.loadedFrom
                         : !locator.empty() && isAnyOf(locator, {pointer.registerName, pointer.parameter});
    }
};

/// Returns a path such as "[2].x" to the part of an object that has just these bytes.
std::optional<std::string> pathTo(const expr::TypeRef& declared, std::uint64_t offset, std::uint64_t size) {
    const auto type = expr::completed(declared);
    if (type->kind == expr::Type::Kind::Array) {
        const auto stride = expr::completed(type->target)->size;
        if (stride == 0 || (type->count > 0 && offset / stride >= type->count))
            return std::nullopt;
        const auto rest = pathTo(type->target, offset % stride, size);
        return rest ? std::optional(concat("[", offset / stride, "]", *rest)) : std::nullopt;
    }
    if (offset == 0 && type->size == size)
        return "";
    if (type->kind != expr::Type::Kind::Record)
        return std::nullopt;
    for (const auto& member : expr::membersOf(*type)) {
        if (member.bits || offset < member.offset || offset - member.offset >= member.type->size)
            continue;
        if (const auto rest = pathTo(member.type, offset - member.offset, size))
            return concat(".", member.name, *rest);
    }
    return std::nullopt;
}

/// Lists the memory that a frame has names for.
class NamedMemory {
public:
    NamedMemory(const Playback& playback, const FramePoint& frame)
        : m_trace(playback.trace()), m_scope(playback.scopeOf(frame)), m_state(playback, frame) {
        for (const auto& local : m_scope->locals()) {
            if (!local.isHidden) {
                addVariable(local.symbol.name);
                addPointersIn(local.symbol.name, *local.symbol.type, local.symbol.locator);
            }
        }
    }

    void addVariable(const std::string& name) {
        const auto checked = expr::check(name, *m_scope);
        if (const auto start = checked ? genericValueOf(checked->object.address) : std::nullopt)
            m_variables.push_back({name, checked->object.type, *start});
    }

    const std::vector<Region>& variables() const { return m_variables; }
    /// Finds what a pointer with this value points to. After a call such as `scale(x, x)`, several pointers have the
    /// same value, and the one that the code has read is taken.
    const Pointee* pointeeAt(std::uint64_t start, std::span<const BasePointer> read) const {
        const Pointee* found = nullptr;
        for (const auto& pointee : m_pointees) {
            if (pointee.start != start)
                continue;
            if (std::ranges::any_of(read, [&](const BasePointer& each) { return pointee.wasReadAs(each); }))
                return &pointee;
            found = found != nullptr ? found : &pointee;
        }
        return found;
    }

private:
    void addPointersIn(const std::string& name, const expr::Type& type, const std::string& locator) {
        if (type.kind == expr::Type::Kind::Reference)
            return addPointersIn(name, *type.target, locator);
        if (type.kind == expr::Type::Kind::Record) {
            for (const auto& member : expr::membersOf(type)) {
                if (member.type->kind != expr::Type::Kind::Reference)
                    addPointersIn(concat(name, ".", member.name), *member.type, locator);
            }
        }
        if (type.kind != expr::Type::Kind::Pointer)
            return;
        const auto checked = expr::check(name, *m_scope, expr::Use::Scalar);
        if (const auto start = checked ? genericValueOf(checked->temporaries.read(checked->object)) : std::nullopt)
            m_pointees.push_back({{name, type.target, *start}, locator, genericValueOf(checked->object.address)});
    }

    std::optional<std::uint64_t> genericValueOf(const expr::TermRef& pointer) {
        if (!pointer)
            return std::nullopt;
        const auto word = expr::Evaluator(m_state).evaluate(pointer);
        if (!word || word->space == MemorySpace::Parameter || (!word->space && word->bits == 0))
            return std::nullopt;
        const auto generic = m_trace.genericAddress(word->space.value_or(MemorySpace::Global), word->bits);
        return generic ? std::optional(*generic) : std::nullopt;
    }

    const Trace& m_trace;
    std::shared_ptr<const expr::Scope> m_scope;
    FrameState m_state;
    std::vector<Region> m_variables;
    std::vector<Pointee> m_pointees;
};

std::optional<std::string> nameIn(const Region& variable, std::uint64_t address, std::uint64_t size) {
    const auto path = address >= variable.start ? pathTo(variable.type, address - variable.start, size) : std::nullopt;
    return path ? std::optional(variable.name + *path) : std::nullopt;
}

/// The index may be negative.
std::optional<std::string> nameBehind(const Region& pointee, std::uint64_t address, std::uint64_t size) {
    const auto stride = static_cast<std::int64_t>(expr::completed(pointee.type)->size);
    if (stride <= 0)
        return std::nullopt;
    const auto distance = static_cast<std::int64_t>(address - pointee.start);
    const auto index = distance / stride - (distance % stride < 0 ? 1 : 0);
    const auto offset = static_cast<std::uint64_t>(distance % stride + (distance % stride < 0 ? stride : 0));
    const auto path = pathTo(pointee.type, offset, size);
    return path ? std::optional(concat(pointee.name, "[", index, "]", *path)) : std::nullopt;
}

} // namespace

std::optional<std::string> nameOfAccess(const Playback& playback, const RecordedMemory::Touch& access) {
    const auto pointers = basePointersOf(playback, access);
    if (pointers.empty())
        return std::nullopt;
    const auto frames = playback.framesAt(access.thread, access.moment);
    const auto frame =
        std::ranges::find_if(frames, [&](const FramePoint& each) { return isUsersPlace(playback.placeOf(each)); });
    if (frame == frames.end())
        return std::nullopt;
    const auto address = playback.trace().addressAt(access.moment, access.thread % lanesPerWarp);
    const auto size = playback.trace().stepAt(access.moment).size;
    NamedMemory memory(playback, *frame);
    for (const auto& pointer : pointers) {
        const auto* pointee = memory.pointeeAt(pointer.value, pointers);
        if (auto name = pointee != nullptr ? nameBehind(*pointee, address, size) : std::nullopt)
            return name;
        for (const auto symbol : playback.trace().symbolsAt(pointer.value))
            memory.addVariable(std::string(expr::simpleName(binary::readableName(symbol))));
        for (const auto& variable : memory.variables()) {
            if (auto name = variable.start == pointer.value ? nameIn(variable, address, size) : std::nullopt)
                return name;
        }
    }
    return std::nullopt;
}

} // namespace warpglass::playback
