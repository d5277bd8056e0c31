#pragma once

#include "probes/DeviceScope.h"
#include "probes/Sites.h"

namespace warpglass::probes {

/// The names that a probe can use at a site. A variable's locator is a register or a symbol of the PTX.
class SiteScope final : public DeviceScope {
public:
    SiteScope(const Ptx& ptx, const ModuleNames& module, const Site& site);

    const Function* codeOf(std::string_view symbol) const override;

private:
    void locate(const Entry& entry, expr::Symbol& symbol, bool isHidden) const override;
    bool isDeclared(const Entry& entry) const override;
    std::vector<expr::Symbol> kernelParameters() const override;

    const Ptx& m_ptx;
    const Site& m_site;
};

} // namespace warpglass::probes
