#include "formats/json/document.h"

#include "formats/base/codes/input.h"
#include "formats/base/fields.h"
#include "tests/support/expect.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

Diagnostics faults_of_json(std::string_view text) {
    Diagnostics found;
    EXPECT_FALSE(parse_json(bytes_of(text), "a.json", found));
    return found;
}

TEST(JsonDocument, ValuesKnowTheirLines) {
    const Value value = json_of("\xEF\xBB\xBF{ // note\r\n\"a\": 1\r\n,\r\"b\": [\n\n\"x\"]}");
    EXPECT_EQ(value["a"].line(), 2U);
    EXPECT_EQ(value["b"].line(), 4U);
    EXPECT_EQ(value["b"].items()[0].line(), 6U);
}

TEST(JsonDocument, FaultsAreNamedWithTheirLine) {
    const Diagnostics comma = faults_of_json("{\n\"a\": 1,\n}");
    ASSERT_TRUE(raised(comma, codes::kMalformed));
    EXPECT_EQ(comma.all()[0].where.line, 3U);
    EXPECT_TRUE(raised(faults_of_json(R"({"a": 1, "a": 2})"), codes::kMalformed, {"'a'", "twice"}));
    EXPECT_TRUE(raised(faults_of_json(R"({"a": [1)"), codes::kTruncated));
    EXPECT_TRUE(raised(faults_of_json(std::string(200000, '[')), codes::kOverLimit, {"256"}));
}

TEST(JsonDocument, PrintsTextAndNumbersExactly) {
    const Value value = Value::object({{"z\"\n", 0.1f}, {"a", Value::array({3, 1e300, true, Value()})}});
    EXPECT_EQ(print_json(value), R"({"z\"\n":0.10000000149011612,"a":[3,1e+300,true,null]})");
    EXPECT_EQ(json_of(print_json(value)), value);
}

struct Lamp {
    std::string name;
    double reach = 2;
    uint32_t bulbs = 1;
    std::optional<uint64_t> memory;
};

void describe(Fields& fields, Lamp& lamp) {
    fields.length("reach", lamp.reach, "How far");
    fields.integer("bulbs", lamp.bulbs, "How many", {1, 4}).required();
    fields.size("memory", lamp.memory, "How much");
}

struct Room {
    std::vector<Lamp> lamps;
};

void describe(Fields& fields, Room& room) { fields.named("lamps", room.lamps, "The lamps"); }

TEST(Fields, ReadValuesWithUnitsAndKeepDefaults) {
    Room room;
    Diagnostics found;
    ASSERT_TRUE(
        read_fields(json_of(R"({"lamps": {"a": {"bulbs": 3.0, "memory": "2KiB"}, "b": {"bulbs": 1, "reach": "5cm"}}})"),
                    {"r", "", found}, room));
    EXPECT_EQ(room.lamps[0].reach, 2);
    EXPECT_EQ(room.lamps[0].memory, 2048U);
    EXPECT_EQ(room.lamps[1].name, "b");
    EXPECT_EQ(room.lamps[1].reach, 0.05);
}

TEST(Fields, ReportEveryFaultWithItsPlace) {
    Room room;
    Diagnostics found;
    EXPECT_FALSE(read_fields(json_of(R"({"lamps": {"a": {"bulbs": 2.5, "raech": 1}, "b": {"reach": -1}}})"),
                             {"r", "", found}, room));
    EXPECT_TRUE(raised(found, codes::kBadValue, {"lamps.a.bulbs", "whole number from 1 to 4", "2.5"}));
    EXPECT_TRUE(raised(found, codes::kUnknownKey, {"'raech'", "did you mean 'reach'?"}));
    EXPECT_TRUE(raised(found, codes::kBadValue, {"lamps.b.reach", "above 0"}));
    EXPECT_TRUE(raised(found, codes::kBadValue, {"lamps.b", "'bulbs' is missing"}));
}

}  // namespace
}  // namespace rigbake::test
