#pragma once

#include "expr/Scope.h"

namespace warpglass::expr {

/// Applies members, operators and casts to objects of any type, for one expression.
class Semantics {
public:
    explicit Semantics(const Scope& scope) : m_scope(scope) {}

    const Scope& scope() const { return m_scope; }
    Temporaries& temporaries() { return m_temporaries; }
    /// See `Checked::isPlain`.
    bool isPlain() const { return m_isPlain; }
    void leavePlainC() { m_isPlain = false; }

    Object variable(const Symbol& symbol, const TextRange& range);
    /// Returns `threadIdx` and its kin.
    std::optional<Object> builtInVariable(std::string_view name);
    /// Returns a string literal.
    Object text(std::string_view bytes);

    /// Returns the scalar that an object gives in an expression. An array gives its address.
    Result<Object> valueOf(const Object& object);
    Result<Object> truthOf(const Object& object);
    Result<Object> member(const Object& owner, const std::string& name);
    Result<Object> unary(std::string_view sign, const Object& operand);
    Result<Object> binary(std::string_view sign, const Object& left, const Object& right);
    /// `space` says where a pointer points. `keepsAddress` is for `reinterpret_cast`.
    Result<Object> cast(const Object& operand, const TypeRef& type, std::optional<MemorySpace> space,
                        bool keepsAddress);

private:
    Object temporary(TypeRef type, const std::vector<TermRef>& parts);
    Result<Object> dereference(const Object& operand);
    Result<Object> memberOfSubclass(const Object& owner, const std::string& name);
    Result<Object> onPairs(std::string_view sign, const Object& left, const Object* right);
    Result<std::optional<TermRef>> textsAreEqual(const Object& left, const Object& right);

    const Scope& m_scope;
    Temporaries m_temporaries;
    bool m_isPlain = true;
};

} // namespace warpglass::expr
