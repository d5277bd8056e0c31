#include "expr/Scope.h"

namespace warpglass::expr {

Object objectOf(const Symbol& symbol, const Temporaries& temporaries, const TextRange& range) {
    using enum Symbol::Home;
    const auto kept = std::make_shared<const Symbol>(symbol);
    Object object{.type = symbol.type, .range = range};
    if (symbol.home == Constant) {
        object.value = constant(symbol.type->number, symbol.bits);
        return object;
    }
    if (symbol.home != Memory)
        object.value = make({.op = Op::Value, .type = symbol.type->number, .symbol = kept, .range = range});
    if (symbol.home != Register)
        object.address =
            make({.op = Op::Address, .type = sizeNumber, .symbol = kept, .space = symbol.space, .range = range});
    if (symbol.isDynamicShared && symbol.type->target && symbol.type->target->size > 0) {
        const auto size =
            make({.op = Op::DynamicSharedSize, .type = sizeNumber, .operands = {object.address}, .range = range});
        object.length = operate(Op::Divide, size, symbol.type->target->size);
    }
    return temporaries.throughReference(object);
}

} // namespace warpglass::expr
