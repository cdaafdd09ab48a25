#include "runtime/model/Linker.h"
#include "runtime/model/Spelling.h"

#include <gmock/gmock.h>

namespace allele::model {
namespace {

Callable functionIn(const std::string &name, const std::vector<std::string> &declaredIn) {
  return {.key = name,
          .name = name,
          .symbol = name,
          .result = {.type = TypeId{}},
          .declaredIn = declaredIn,
          .file = declaredIn.back()};
}

LinkInput unitOf(const std::string &source, std::vector<Header> headers, std::vector<Callable> callables) {
  return {.interface = {.unit = {.source = source, .headers = std::move(headers)},
                        .types = {{{.key = "void"}}},
                        .callables = {std::move(callables)}}};
}

Function branching(const std::string &key) {
  return {.key = key,
          .file = "/src/a.h",
          .line = 3,
          .outcomes = {{},
                       {.kind = OutcomeKind::Branch, .region = "r", .side = true, .parents = {0}},
                       {.kind = OutcomeKind::Branch, .region = "r", .side = false, .parents = {0}}}};
}

TEST(Linker, PrefersTheUnitThatCompletesAType) {
  LinkInput user = unitOf("/src/user.c", {}, {});
  user.interface.types.add({.kind = TypeKind::Object, .key = "struct s"});
  LinkInput owner = unitOf("/src/owner.c", {}, {});
  const TypeId number = owner.interface.types.add({.kind = TypeKind::Integer, .key = "int", .size = 4});
  owner.interface.types.add(
      {.kind = TypeKind::Struct, .key = "struct s", .size = 4, .fields = {{"n", number}}});

  const Program program = link({user, owner}, {});
  ASSERT_EQ(program.types.size(), 3U);
  const Type &merged = program.types.rows[1];
  ASSERT_EQ(merged.fields.size(), 1U);
  EXPECT_EQ(program.types[merged.fields[0].type].key, "int");
}

TEST(Linker, GivesInstantiationsOneGoalAndEachItsOwnCounters) {
  LinkInput unit = unitOf("/src/a.cpp", {}, {});
  unit.code.functions = {branching("f<int>"), branching("f<long>"), branching("f<int>")};
  unit.placements = {{CounterId{0}}, {CounterId{3}}, {CounterId{0}}};

  const Program program = link({unit}, {.counterCount = 6});
  EXPECT_EQ(program.functions.size(), 2U);
  ASSERT_EQ(program.goals.size(), 3U);
  EXPECT_THAT(program.goals.rows[2].counters, testing::ElementsAre(CounterId{2}, CounterId{5}));
}

TEST(Linker, PairsVectorsAsLlvmCovDoes) {
  // a && (b || c)
  Function function = {.key = "f", .outcomes = std::vector<Outcome>(5, {.kind = OutcomeKind::Vector})};
  function.outcomes[0].kind = OutcomeKind::Entry;
  function.decisions = {
      {.conditions = {{"a"}, {"b"}, {"c"}},
       .vectors = {{1, "F--", false}, {2, "TT-", true}, {3, "TFT", true}, {4, "TFF", false}}}};
  LinkInput unit = unitOf("/src/a.c", {}, {});
  unit.code.functions = {function};
  unit.placements = {{CounterId{0}}};

  const Program program = link({unit}, {.counterCount = 5});
  using Pairs = std::vector<std::pair<GoalId, GoalId>>;
  ASSERT_EQ(program.conditions.size(), 3U);
  EXPECT_EQ(program.conditions[0].pairs, (Pairs{{GoalId{2}, GoalId{1}}, {GoalId{3}, GoalId{1}}}));
  EXPECT_EQ(program.conditions[1].pairs, (Pairs{{GoalId{2}, GoalId{4}}}));
  EXPECT_EQ(program.conditions[2].pairs, (Pairs{{GoalId{3}, GoalId{4}}}));
}

TEST(Linker, TakesHeadersAsTheApiAndElseTheSource) {
  const std::vector units = {
      unitOf("/src/a.c", {{.path = "/src/a.h"}},
             {functionIn("open", {"/src/a.h", "/src/a.c"}), functionIn("step", {"/src/a.c"})}),
      unitOf("/src/b.c", {}, {functionIn("alone", {"/src/b.c"})})};

  const Program program = link(units, {});
  EXPECT_EQ(program.callables.rows[0].access, Access::Header);
  EXPECT_EQ(program.callables.rows[0].header, "/src/a.h");
  EXPECT_EQ(program.callables.rows[1].access, Access::Internal);
  EXPECT_EQ(program.callables.rows[2].access, Access::Source);
  EXPECT_EQ(link(units, {.apiOnly = true}).callables.rows[1].access, Access::None);
}

TEST(Spelling, DereferencesAPointerWhereverItStands) {
  const auto spell = [](const std::string &pattern) {
    return spellCall({.pattern = pattern}, std::array{Argument{"p", true}, Argument{"1"}});
  };
  EXPECT_EQ(spell("$0.add($1)"), "p->add(1)");
  EXPECT_EQ(spell("add($0, $1)"), "add(*p, 1)");
  EXPECT_EQ(spell("$0[$1]"), "(*p)[1]");
  EXPECT_EQ(spell("-$0"), "-(*p)");
  EXPECT_EQ(spell("add($0, $1, $2)"), "add(*p, 1)");
}

} // namespace
} // namespace allele::model
