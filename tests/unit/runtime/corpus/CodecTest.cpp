#include "runtime/corpus/Codec.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <random>

namespace allele::corpus {
namespace {

using testing::HasSubstr;

/// A small library, which may be laid out otherwise: as after an edit, in another folder.
struct Library : Sketch {
  explicit Library(const std::string &folder = "/a", bool isReordered = false)
      : Sketch({.source = folder + "/code.c"}) {
    if (isReordered)
      function("other", scalar(TypeKind::Integer, "short", 2), {});
    std::vector<model::Field> fields = {{"x", integer}, {"name", string}};
    if (isReordered)
      std::swap(fields[0], fields[1]);
    point = record("point", 16, fields);
    draw = function("draw", integer, {{"at", pointer(point)}, {"scale", real}, {"size", size}});
    program.callables[draw].key = "draw in " + folder + "/code.c";
  }

  sequence::Test sample(std::string_view name = "a", sequence::Bits scale = 0, sequence::Integer x = 1) {
    const NodeId at = node(NodeKind::Aggregate, point, {number(integer, x), text(name)});
    call(draw, {at, observed.test.add({.bits = scale, .type = real}), number(size, x)});
    return normalized(take().test);
  }

  Codec codec(std::span<const contracts::Rule> rules = {}) const { return {program, rules}; }

  TypeId point;
  CallableId draw;
};

TEST(Codec, KeepsEveryValueExactly) {
  Library library;
  std::mt19937_64 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string name(random() % 8, '%');
    for (char &byte : name)
      byte = random() % 4 != 0 ? static_cast<char>(random()) : byte;
    const sequence::Test test =
        library.sample(name, random(), static_cast<std::int64_t>(random()) >> round % 64);
    const StoredTest stored = library.codec().decode(library.codec().encode(test));
    ASSERT_EQ(stored.misfit, "");
    const sequence::Test &again = stored.observed.test;
    EXPECT_EQ(again.bytePool, name);
    EXPECT_EQ(again.operandPool, test.operandPool);
    EXPECT_TRUE(
        std::ranges::equal(again.nodes, test.nodes, {}, &sequence::Node::bits, &sequence::Node::bits));
  }
}

TEST(Codec, ReadsTheFirstFormat) {
  const Library library;
  const StoredTest stored = library.codec().decode(
      {"Draw.Works", R"({"name":"Draw.Works","file":"api/code_test.c","behaviour":"00","focus":0,"purpose":[],
          "nodes":[{"buffer":"char $","bytes":"a%00","terminated":true},{"struct":"struct point $","fields":{"name":0}},
          {"scalar":"double $","bytes":""},{"scalar":"unsigned long $","value":7},
          {"call":"draw in code.c","of":[1,2,3]}]})"});
  ASSERT_EQ(stored.misfit, "");
  EXPECT_EQ(stored.observed.test.bytePool, std::string("a\0", 2));
  EXPECT_EQ(stored.observed.file, "api/code_test.c");
  EXPECT_EQ(stored.observed.test[stored.observed.focus].callable, library.draw);
}

TEST(Codec, FollowsAMoveAndANewOrder) {
  Library before;
  const Library after("/elsewhere/b", true);
  const StoredTest stored = after.codec().decode(before.codec().encode(before.sample("kept")));
  ASSERT_EQ(stored.misfit, "");
  const sequence::Test &test = stored.observed.test;
  EXPECT_EQ(test[test.steps[0]].callable, after.draw);
  EXPECT_EQ(test.bytes(test.operands(test.operands(test.steps[0])[0])[0]), "kept");
}

TEST(Codec, SaysWhyATestNoLongerFits) {
  Library before;
  const Entry entry = before.codec().encode(before.sample("a", 0, 9));
  const auto misfitAfter = [&](const std::function<void(Library &)> &edit) {
    Library after;
    edit(after);
    return after.codec().decode(entry).misfit;
  };
  EXPECT_THAT(misfitAfter([](Library &after) { after.program.callables[after.draw].key = "paint"; }),
              HasSubstr("is gone"));
  EXPECT_THAT(misfitAfter([](Library &after) { after.program.callables[after.draw].parameters.pop_back(); }),
              HasSubstr("the declaration of draw has changed"));
  EXPECT_THAT(misfitAfter([](Library &after) {
                after.program.callables[after.draw].parameters[1].type = after.string;
              }),
              HasSubstr("the declaration of draw has changed"));
  EXPECT_THAT(misfitAfter([](Library &after) { after.program.types[after.point].fields[0].name = "y"; }),
              HasSubstr("the field x"));
  const contracts::Rule rule{
      .kind = contracts::RuleKind::AtMost, .callable = before.draw, .operand = 2, .value = 5};
  EXPECT_THAT(before.codec({&rule, 1}).decode(entry).misfit, HasSubstr("your rules"));
}

TEST(Codec, RefusesOrFitsWhateverIsDoneToAnEntry) {
  Library library;
  const Codec codec = library.codec();
  const std::string whole = codec.encode(library.sample()).json;
  std::mt19937 random(1);
  std::array<int, 3> outcomes = {};
  for (int round = 0; round < 3000; ++round) {
    std::string json = whole;
    json[random() % json.size()] = "0123456789-n%\"[]"[random() % 16];
    try {
      const StoredTest stored = codec.decode({"", json});
      ++outcomes[stored.misfit.empty()];
      if (stored.misfit.empty())
        EXPECT_EQ(codec.decode(codec.encode(stored.observed.test)).misfit, "") << json;
    } catch (const std::invalid_argument &) {
      ++outcomes[2];
    }
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(0)));
}

} // namespace
} // namespace allele::corpus
