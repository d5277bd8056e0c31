#include "engines/cudagdb/GdbReader.h"

#include "inspect/Conditions.h"

namespace warpglass::cudagdb {

Result<inspect::Understood> GdbReader::understandAt(const CodeLocation& location, const std::string& condition) {
    WG_TRY(module, m_modules.fileAt(location.address, location.function));
    const Frame frame{
        .function = location.function, .file = location.file, .line = location.line, .address = location.address};
    return m_router.understand(inspect::asTest(condition), frame, !module.empty());
}

Result<bool> GdbReader::isBeyondEngine(const CodeLocation& location, const std::string& condition) {
    WG_TRY(understood, understandAt(location, condition));
    return understood.checked && !understood.checked->isPlain;
}

Result<std::string> GdbReader::objectionToCondition(const CodeLocation& location, const std::string& condition) {
    WG_TRY(module, m_modules.fileAt(location.address, location.function));
    WG_TRY(objection, module.empty() ? m_deviceData.objectionToHostCondition(location, condition)
                                     : m_kernelNames.objectionToCondition(location, condition));
    if (module.empty() || location.state != CodeLocation::State::ConditionInvalid)
        return std::move(objection);
    WG_TRY(understood, understandAt(location, condition));
    return ExpressionRouter::explainsBetter(understood) ? understood.checked.error().message : objection;
}

} // namespace warpglass::cudagdb
