#pragma once

#include "support/CliReport.h"

namespace warpglass::test {

/// An argument of samples/bad_access, and what must be said of it.
struct KnownFault {
    std::string kind;
    std::string code;
    std::string words;
    std::string mark; ///< Empty where the line depends on the build.
};

inline const std::vector<KnownFault>& knownFaults() {
    static const std::vector<KnownFault> all{{"null", "null-pointer", "read 4 bytes through a null pointer", "load"},
                                             {"global", "out-of-bounds", "in global memory", "load"},
                                             {"store", "out-of-bounds", "wrote 4 bytes", "store"},
                                             {"misaligned", "misaligned-address", "no multiple of 4", "load"},
                                             {"shared", "out-of-bounds", "shared memory", "shared"},
                                             {"local", "out-of-bounds", "local memory", "local"},
                                             {"stack", "out-of-bounds", "overflowed its stack", ""},
                                             {"assert", "device-assert", "failed an assert", "assert"}};
    return all;
}

inline const KnownFault& knownFault(std::string_view kind) {
    return *std::ranges::find(knownFaults(), kind, &KnownFault::kind);
}

inline void expectReport(const json& report, const KnownFault& fault) {
    SCOPED_TRACE(fault.kind + ": " + report["findings"].dump());
    ASSERT_EQ(codesIn(report), Words{fault.code});
    EXPECT_THAT(report["findings"][0]["message"], testing::HasSubstr(fault.words));
    EXPECT_EQ(report["stop"]["block"], json({1, 0, 0}));
    EXPECT_EQ(report["stop"]["thread"], json({37, 0, 0}));
    if (!fault.mark.empty()) {
        EXPECT_EQ(report["stop"]["line"], markedLine("samples/bad_access.cu", QString::fromStdString(fault.mark)));
    }
}

} // namespace warpglass::test
