#pragma once

#include "probes/DeviceScope.h"
#include "probes/LoadedModule.h"

namespace warpglass::probes {

/// The names in one frame of a loaded module, which must outlive it. A variable's locator is an expression with which
/// cuda-gdb finds it in that frame. A variable with a fixed address has none.
class FrameScope final : public DeviceScope {
public:
    FrameScope(LoadedModule& module, const binary::CodeOffset& codeOffset, const Frame& frame);

    const Function* codeOf(std::string_view symbol) const override { return m_loaded.codeOf(symbol); }
    expr::TypeRef classOfVtable(std::uint64_t address) const override;

private:
    FrameScope(LoadedModule& module, LoadedModule::Position place, const std::string& symbol, const Frame& frame);
    void locate(const Entry& entry, expr::Symbol& symbol, bool isHidden) const override;
    void locateStatic(const Entry& entry, expr::Symbol& symbol) const;
    std::vector<expr::Symbol> kernelParameters() const override;

    LoadedModule& m_loaded;
    LoadedModule::Position m_place;
    mutable std::map<std::pair<const Entry*, bool>, expr::Symbol> m_located;
};

} // namespace warpglass::probes
