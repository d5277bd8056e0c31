#include "base/Text.h"
#include "support/Driver.h"

#include <gmock/gmock.h>

namespace warpglass::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class HostValues : public testing::Test {
protected:
    static std::string at(const char* mark) {
        return concat("host_containers.cpp:", markedLine("tests/programs/host_containers.cpp", mark));
    }

    void stopAt(const std::string& place) {
        id = driver.breakAt(place);
        driver.launch(testProgram("host_containers"));
    }

    /// Lists a page as "name = value", and expects each row's own expression to give that value.
    std::vector<std::string> rowsOf(const PageRequest& page) {
        std::vector<std::string> rows;
        for (const auto& child : driver.children(page)) {
            EXPECT_EQ(driver.value(child.expression), child.value.text) << child.expression;
            rows.push_back(concat(child.name, " = ", child.value.text));
        }
        return rows;
    }

    Driver driver;
    BreakpointId id{};
};

} // namespace

TEST_F(HostValues, ContainersReadNaturally) {
    stopAt(at("filled"));
    const std::map<std::string, std::string> expected{
        {"weights", "size 3 {0.5, 1.5, 2.5}"},
        {"names", R"(size 4 {"sun", "moon", "a name that is too long for the buffer", "größer"})"},
        {"view", R"("name")"},
        {"triple", "{1, -2, 3}"},
        {"tail", "size 2 {1.5, 2.5}"},
        {"fixed", "size 2 {1, -2}"},
        {"queue", "size 3 {1, 2, 3}"},
        {"todo", "size 2 {7, 8}"},
        {"aligned", "size 2 {{lane = 4}, {lane = 5}}"},
        {"seen", "size 3 {1, 2, 3}"},
        {"groups", R"(size 2 {["even"] = {2}, ["odd"] = {1, 3}})"},
        {"labels", R"(size 1 {[1] = "one"})"},
        {"phases", "size 1 {Phase::Liquid}"},
        {"scale", "1.25"},
        {"nothing", "nullopt"},
        {"entry", R"({first = 4, second = "four"})"},
        {"row", R"({1, "two", 3.5})"},
        {"sparse", R"("moon")"},
        {"fragment", "{4, 5}"},
        {"nibbles", "{storage = {33}}"},
        {"counter", "9"},
        {"isReady", "true"},
        {"expired", "nullptr"},
        {"empty", "nullptr"},
        {"tensor", "float32 [2, 3] on cpu"},
        {"later", "float32 [2, 3] on cpu"},
        {"none", "undefined"}};
    std::map<std::string, std::string> locals;
    for (const auto& local : driver.snapshot({.locals = true}).locals) {
        if (local.name == "leaf")
            continue;
        EXPECT_THAT(local.value.text, Not(testing::ContainsRegex("_M_|_vptr|__"))) << local.name;
        locals[local.name] = local.value.text;
    }
    for (const auto& [name, text] : expected)
        EXPECT_EQ(locals[name], text) << name;
    EXPECT_THAT(locals["shared"], EndsWith(R"( {name = "disc", corners = 0, r = 2})"));
    EXPECT_THAT(locals["owned"], EndsWith(" 6"));
    EXPECT_EQ(driver.watch("deduced,d").type, "float");
    EXPECT_EQ(driver.value("primes"), "size 3 {2, 3, 5}");
}

TEST_F(HostValues, ExpressionsUseTheirUsualMembers) {
    stopAt(at("filled"));
    for (const auto& [expression, text] :
         std::map<std::string, std::string>{{"weights.size()", "3"},
                                            {"weights[1] + weights.back()", "4"},
                                            {"shared->r * *owned", "12"},
                                            {"names[1] == \"moon\"", "true"},
                                            {"names[1] == \"moo\" || names[0] == names[1]", "false"},
                                            {"names[1][0]", "109 'm'"},
                                            {"groups[\"odd\"][1]", "3"},
                                            {"labels.at(1).size()", "3"},
                                            {"seen.contains(2) && !seen.contains(4)", "true"},
                                            {"*scale + counter", "10.25"},
                                            {"nothing ? 1 : 2", "2"},
                                            {"row[2]", "3.5"},
                                            {"shared.use_count()", "1"},
                                            {"queue[0] + todo.front()", "8"},
                                            {"tensor.size(-1) * tensor.dim()", "6"},
                                            {"todo,x", "size 2 {0x7, 0x8}"},
                                            {"weights.data(),[seen.size() - 1]", "{0.5, 1.5}"},
                                            {"weights[3]", "The container has no element at that position."},
                                            {"labels[2]", "The map has no such key."},
                                            {"*nothing", "The optional has no value."}})
        EXPECT_EQ(driver.value(expression), text) << expression;
    EXPECT_THAT(driver.value("weights.clear()"), HasSubstr("runs nothing in the program"));
    driver.assign("groups[\"odd\"][0]", "weights.size() + 4");
    EXPECT_EQ(driver.value("groups[\"odd\"]"), "size 2 {7, 3}");
}

TEST_F(HostValues, ExpandIntoRowsThatCanBeReadAgain) {
    stopAt(at("filled"));
    EXPECT_THAT(rowsOf({"groups", 0, 2}), ElementsAre(R"(["even"] = size 1 {2})", R"(["odd"] = size 2 {1, 3})"));
    EXPECT_THAT(rowsOf({"row"}), ElementsAre("[0] = 1", R"([1] = "two")", "[2] = 3.5"));
    EXPECT_THAT(rowsOf({"shared"}), ElementsAre(R"(name = "disc")", "corners = 0", "r = 2"));
    EXPECT_EQ(driver.watch("shape").type, "const Shape * {Circle}");
    EXPECT_THAT(rowsOf({"shape"}), ElementsAre(R"(name = "disc")", "corners = 0", "r = 2"));
    EXPECT_THAT(rowsOf({"tensor"}), ElementsAre("sizes = {2, 3}", "strides = {3, 1}", "data = {1, 2, 3, 4, 5, 6}"));
    const auto array = driver.memory({.expression = "tensor", .size = 4});
    EXPECT_THAT(array.place.value().extents, ElementsAre(2, 3));
    EXPECT_EQ(array.bytes, *encodeElement(parseElementType(array.place->type).value(), "1"));
    driver.assign("impl.count", "7");
    EXPECT_THAT(driver.value("tensor"), HasSubstr("lays it out in another way"));
}

TEST_F(HostValues, VirtualBasesAndLongDoublesAreLeftToCudaGdb) {
    stopAt(at("filled"));
    EXPECT_THAT(driver.watch("leaf").value.text, HasSubstr("depth = 7"));
    EXPECT_THAT(rowsOf({"sample"}), ElementsAre("counts = size 1 {1}", "mean = 1.5"));
    driver.session().setHexadecimal(true);
    EXPECT_EQ(driver.watch("precise").value.text, "2.5");
    EXPECT_EQ(driver.watch("sample.counts[0]").value.text, "0x1");
}

TEST_F(HostValues, AreReadFromSplitDebugInformation) {
    driver.breakAt(at("filled"));
    driver.launch(testProgram("host_containers_split"));
    EXPECT_EQ(driver.value("groups[\"odd\"]"), "size 2 {1, 3}");
    EXPECT_EQ(driver.value("primes.back()"), "5");
}

TEST_F(HostValues, LambdaShowsItsCaptures) {
    stopAt(at("lambda"));
    EXPECT_EQ(driver.value("names[0]"), "\"sun\"");
    EXPECT_EQ(driver.value("total + more"), "66");
    for (const auto& local : driver.snapshot({.locals = true}).locals)
        EXPECT_THAT(local.name, testing::AnyOf("names", "total", "more"));
}

TEST_F(HostValues, ConditionsAndLogPointsUseContainers) {
    QString log;
    QObject::connect(&driver.session(), &client::DebugSession::logged, [&](const QString& line) { log += line; });
    driver.breakAt(at("lambda") + " if names.size() == 4",
                   [](Breakpoint& each) { each.logMessage = "{names[1]} {more,x}"; });
    stopAt(at("visit") + " if name == \"moon\" || (name.size() > 10 && weights[1] > 1)");
    EXPECT_THAT(driver.valuesAtEveryStop("name"), ElementsAre("\"moon\"", HasSubstr("too long")));
    EXPECT_EQ(log, "\"moon\" 0x1\n");
}

TEST_F(HostValues, ConditionThatCannotBeEvaluatedNamesItsPart) {
    stopAt(at("visit") + " if name.size() > 0 && weights[7] > 1");
    EXPECT_THAT(driver.status(id).reason, HasSubstr("“weights[7]” cannot be evaluated: The container has no element"));
}

TEST_F(HostValues, DamagedContainersEndWithAMark) {
    stopAt(at("damaged"));
    const std::string mark = "It is not constructed, or has been overwritten.";
    for (const auto* name :
         {"backwards", "endless", "ring[274877906000]", "chain[500000000000]", "chain.contains(9)", "tree[1]"})
        EXPECT_EQ(driver.watch(name).value, (Value{ValueState::Unreadable, mark})) << name;
    for (const auto* name : {"ring", "chain", "tree"}) {
        EXPECT_THAT(driver.value(name), HasSubstr(concat("<", mark, ">"))) << name;
        EXPECT_LT(driver.children({name, 0, 1000}).size(), 10U) << name;
    }
}

TEST_F(HostValues, AnyPageOfALargeContainerIsRight) {
    stopAt(at("large"));
    for (const auto* name : {"vector", "deque", "list", "map", "table"}) {
        EXPECT_EQ(driver.watch(name).children, 3000U) << name;
        for (const std::uint64_t start : {0, 1450, 2950}) {
            const auto page = driver.children({name, start, 100});
            ASSERT_EQ(page.size(), std::min<std::uint64_t>(100, 3000 - start)) << name;
            std::set<std::string> values;
            for (std::size_t index = 0; index < page.size(); ++index) {
                // A hash table has an order of its own.
                EXPECT_EQ(page[index].name, concat("[", page[index].value.text, "]")) << name;
                EXPECT_TRUE(std::string_view(name) == "table" || page[index].value.text == concat(start + index))
                    << name;
                values.insert(page[index].value.text);
            }
            EXPECT_EQ(values.size(), page.size()) << name;
        }
    }
}

} // namespace warpglass::test
