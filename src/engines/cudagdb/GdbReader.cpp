#include "engines/cudagdb/GdbReader.h"

#include "engines/cudagdb/LargeArrays.h"

namespace warpglass::cudagdb {

Result<std::optional<Value>> GdbReader::readLargeArray(const std::string& expression, Supervisor& supervisor) {
    auto value = printLargeArray({*this, m_places, m_deviceData}, expression, supervisor);
    if (!value && value.error().kind != ErrorKind::BadInput)
        return value.error();
    return value ? std::optional(std::move(*value)) : std::nullopt;
}

Result<std::string> GdbReader::objectionToCondition(const CodeLocation& location, const std::string& condition) {
    WG_TRY(module, m_modules.fileAt(location.address, location.function));
    return module.empty() ? m_deviceData.objectionToHostCondition(location, condition)
                          : m_kernelNames.objectionToCondition(location, condition);
}

} // namespace warpglass::cudagdb
