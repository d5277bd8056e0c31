#include "protocol/Framing.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace warpglass::test {

using nlohmann::json;

TEST(FailedResponse, HasTheSpecificationsBody) {
    const auto responseTo = [](const Error& error) {
        const auto framed = protocol::frame({.type = protocol::Envelope::Type::Response, .error = error});
        return json::parse(framed.substr(framed.find('{')));
    };
    EXPECT_EQ(responseTo(badInput("No."))["body"], json::parse(R"({"error": {"id": 1, "format": "No."}})"));
    EXPECT_EQ(responseTo(badInput("No {x}."))["body"]["error"],
              json::parse(R"({"id": 1, "format": "{text}", "variables": {"text": "No {x}."}})"));
    EXPECT_EQ(responseTo(cancelled())["message"], "cancelled");
}

} // namespace warpglass::test
