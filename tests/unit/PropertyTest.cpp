#include "binary/FileKinds.h"
#include "engines/cudagdb/mi/Parser.h"
#include "model/Expression.h"
#include "model/Launch.h"
#include "protocol/Framing.h"
#include "protocol/Messages.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace warpglass {
namespace {

/// Feeds the bytes in pieces of the given sizes, and the rest at once.
void inPieces(std::string_view bytes, const std::vector<std::uint8_t>& sizes, const auto& feed) {
    for (const auto size : sizes) {
        const auto piece = bytes.substr(0, size % 40);
        feed(piece);
        bytes.remove_prefix(piece.size());
    }
    feed(bytes);
}

} // namespace

TEST(Property, AnyTextSurvivesMiQuotingOnOneLine) {
    EXPECT_TRUE(rc::check([](const std::string& text) {
        const auto quoted = mi::quote(text);
        RC_ASSERT(quoted.find_first_of("\r\n") == std::string::npos);
        RC_ASSERT(mi::parseLine("^done,value=" + quoted).results["value"].text == text);
    }));
}

TEST(Property, ADamagedReplyStillEndsItsCommand) {
    EXPECT_TRUE(rc::check([](const std::string& damage, std::uint8_t cut) {
        const std::string whole = R"(7^done,stack=[frame={level="0",args=[{name="a"}]}],x="\303")";
        const auto record = mi::parseLine(whole.substr(0, 2 + cut % whole.size()) + damage);
        RC_ASSERT(record.kind == mi::RecordKind::Result);
        RC_ASSERT(record.token.value_or(0) == 7U);
    }));
}

TEST(Property, AnyChunkingGivesTheSameLines) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& sizes) {
        mi::LineSplitter splitter;
        std::vector<std::string> lines;
        inPieces("1^done\r\n\n~\"a long line of text\"\n(gdb) \nunfinished", sizes, [&](std::string_view piece) {
            for (auto& line : splitter.feed(piece))
                lines.push_back(std::move(line));
        });
        RC_ASSERT(lines == std::vector<std::string>({"1^done", "", "~\"a long line of text\"", "(gdb) "}));
    }));
}

TEST(Property, AnyChunkingGivesTheSameMessages) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& sizes) {
        const std::string text = "é\r\n\r\nContent-Length: 1";
        const auto one =
            protocol::frame({.seq = 4, .name = "x", .payload = protocol::encode(protocol::Input{.text = text})});
        protocol::FrameReader reader;
        std::vector<std::string> received;
        inPieces(one + one, sizes, [&](std::string_view piece) {
            reader.feed(piece);
            for (auto next = reader.next(); *next; next = reader.next())
                received.push_back(protocol::decode<protocol::Input>((*next)->payload)->text);
        });
        RC_ASSERT(received == std::vector<std::string>({text, text}));
    }));
}

TEST(Property, AnyArgumentsSurviveJoiningAndSplitting) {
    EXPECT_TRUE(rc::check([](const std::vector<std::string>& arguments) {
        RC_ASSERT(*splitArguments(joinArguments(arguments)) == arguments);
    }));
}

TEST(Property, AFilterComesBackFromItsCondition) {
    EXPECT_TRUE(rc::check([](const std::array<std::array<std::uint8_t, 2>, 6>& ends) {
        ThreadFilter filter;
        for (std::size_t axis = 0; axis < ends.size(); ++axis) {
            const auto [first, last] = std::minmax(ends[axis][0], ends[axis][1]);
            (axis < 3 ? filter.block : filter.thread)[axis % 3] = {first, last > 200 ? Range::unbounded : last};
        }
        const auto split = splitCondition(toCondition(filter));
        RC_ASSERT(split.rest.empty());
        RC_ASSERT(split.filter == filter);
    }));
}

TEST(Property, ArbitraryBytesAfterAnElfHeaderAreNoDump) {
    EXPECT_TRUE(rc::check([](const std::string& bytes) {
        RC_ASSERT(!static_cast<bool>(binary::checkDump(std::string("\177ELF\2\1") + bytes + bytes)));
    }));
}

} // namespace warpglass
