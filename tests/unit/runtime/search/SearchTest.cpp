#include "runtime/search/Search.h"
#include "runtime/search/Numbers.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

namespace allele::search {
namespace {

using model::isSet;

/// A struct-free class with a setter for each of its fields, and some functions of other shapes.
class Breeding : public testing::Test {
protected:
  static constexpr int kFields = 20;

  Breeding() {
    sketch.function("create", handle, {});
    for (int field = 0; field < kFields; ++field) {
      const CallableId setter = sketch.function("set" + std::to_string(field), sketch.nothing,
                                                {{"self", handle}, {"value", sketch.integer}});
      model::Program &program = sketch.program;
      model::LinkedFunction function;
      function.vertex = program.graph.vertices.add({});
      fields.push_back(program.graph.vertices.add({.kind = model::VertexKind::Field}));
      program.graph.edges.push_back({model::EdgeKind::Accesses, function.vertex, fields.back(), true});
      program.callables[setter].function = program.functions.add(function);
    }
  }

  /// How often each callable is inserted into an empty test.
  std::map<std::string, int> countInsertions(const std::vector<model::VertexId> &ranking) {
    Tools tools(sketch.program);
    tools.mutator.setGuidance({sketch.program, tools.calls, ranking});
    std::map<std::string, int> counts;
    for (int round = 0; round < 4000; ++round) {
      sequence::Test test;
      tools.mutator.setParent(test);
      if (tools.mutator.insertCall(test))
        ++counts[sketch.program.callables[test[test.steps.back()].callable].name];
    }
    return counts;
  }

  struct Tools {
    explicit Tools(const model::Program &program)
        : contracts(program, contracts::inferRules(program)), catalog(program, contracts, false),
          calls(program), seeds(program, calls), mutator(program, contracts, catalog, seeds, random) {}
    Random random{1};
    contracts::Contracts contracts;
    Catalog catalog;
    CallGraph calls;
    Seeds seeds;
    Mutator mutator;
  };

  Sketch sketch{{.source = "/src/a.c"}};
  const TypeId handle = sketch.pointer(sketch.object("settings"));
  std::vector<model::VertexId> fields;
};

TEST_F(Breeding, ARankingShiftsWhichSettersArePicked) {
  std::map<std::string, int> uniform = countInsertions({});
  std::map<std::string, int> forwards = countInsertions(fields);
  std::map<std::string, int> backwards = countInsertions({fields.rbegin(), fields.rend()});

  EXPECT_NEAR(uniform["set0"], uniform["set19"], 60);
  EXPECT_GT(forwards["set0"], 2 * forwards["set19"]);
  EXPECT_GT(backwards["set19"], 2 * backwards["set0"]);
  // Most choices stay uniform, so no setter is starved.
  EXPECT_GT(forwards["set19"], uniform["set19"] / 2);
}

TEST_F(Breeding, EveryOffspringIsWellTypedAndKeepsItsContracts) {
  const TypeId point = sketch.record("point", 16, {{"x", sketch.integer, 0}, {"name", sketch.string, 64}});
  sketch.function("child", handle, {{"parent", handle}});
  sketch.function("draw", sketch.nothing,
                  {{"self", handle}, {"points", sketch.pointer(point, true)}, {"count", sketch.integer}});
  const CallableId write = sketch.function(
      "write", sketch.integer, {{"data", sketch.pointer(sketch.byte, true)}, {"size", sketch.size}});
  const model::Program &program = sketch.program;
  Tools tools(program);

  std::vector<sequence::Test> population(8);
  for (int round = 0; round < 5000; ++round) {
    sequence::Test &parent = tools.random.pick(population);
    tools.mutator.setParent(parent);
    sequence::Test child = parent;
    for (int count = 0; count < 3; ++count)
      tools.mutator.mutate(child);
    if (round % 4 == 0 && !tools.mutator.graft(child, tools.random.pick(population)))
      tools.mutator.cross(child, tools.random.pick(population));
    tools.contracts.enforce(child);
    child = normalized(child); // would not return from a cycle

    for (const NodeId id : child.nodes.ids())
      for (std::size_t index = 0; index < child.operands(id).size(); ++index)
        if (const NodeId operand = child.operands(id)[index]; isSet(operand))
          ASSERT_EQ(child[operand].type, sequence::referentOf(program, child[id], index).type)
              << "round " << round;
    for (const NodeId step : child.steps)
      if (child[step].callable == write)
        ASSERT_TRUE(child[child.operands(step)[1]].bits <=
                    std::max<std::size_t>(1, elementCount(program, child, child.operands(step)[0])));
    parent = child.steps.size() < 20 ? child : sequence::Test();
  }
}

TEST(Numbers, OrdinalsKeepTheOrderOfFloats) {
  Random random(1);
  const Constants constants{.integers = {7}, .reals = {0.25}};
  for (const std::uint64_t size : {sizeof(float), sizeof(double)}) {
    const model::Type type{.kind = TypeKind::Floating, .size = size};
    for (int round = 0; round < 2000; ++round) {
      const sequence::Bits first = drawScalar(type, constants, random);
      const sequence::Bits second = mutateScalar(type, first, constants, random);
      if (std::isunordered(sequence::toReal(type, first), sequence::toReal(type, second)))
        continue;
      EXPECT_EQ(ordinalOf(type, first) < ordinalOf(type, second),
                sequence::toReal(type, first) < sequence::toReal(type, second));
      EXPECT_EQ(sequence::toReal(type, fromOrdinal(type, ordinalOf(type, first))),
                sequence::toReal(type, first));
    }
  }
}

TEST(Numbers, AClosedEnumOnlyEverHoldsAnEnumerator) {
  Random random(1);
  const model::Type type{.kind = TypeKind::Enum, .size = 4, .enumerators = {{"a", 2}, {"b", 40}}};
  for (int round = 0; round < 200; ++round)
    for (const sequence::Bits bits : {drawScalar(type, {}, random), fitInteger(type, round - 100)})
      EXPECT_TRUE(bits == 2 || bits == 40);
}

TEST(Population, ARunIsNovelInAHigherBracketOrAtHalfTheCost) {
  Population population(40);
  std::vector<std::uint8_t> counters(40);
  counters[37] = 5;
  ASSERT_TRUE(population.isNovel(counters, 1000));
  population.add({}, counters, 1000);
  for (const std::uint8_t count : {0, 1, 7}) {
    counters[37] = count;
    EXPECT_FALSE(population.isNovel(counters, 600));
  }

  counters[37] = 9;
  ASSERT_EQ(population.novelFeatures(counters, 5000).size(), 1U);
  EXPECT_EQ(population.novelFeatures(counters, 5000)[0].count, 8);

  counters[37] = 1;
  ASSERT_TRUE(population.isNovel(counters, 300));
  population.add({.bytePool = "cheap"}, counters, 300);
  EXPECT_EQ(population.size(), 1U);
  EXPECT_EQ(population.holderOf(model::CounterId{37})->test.bytePool, "cheap");
}

} // namespace
} // namespace allele::search
