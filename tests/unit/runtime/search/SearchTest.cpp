#include "runtime/search/Search.h"
#include "runtime/search/Numbers.h"
#include "runtime/search/Numerals.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdio>

namespace allele::search {
namespace {

using model::isSet;

/// A struct-free class with a setter for each of its fields, and some functions of other shapes.
class Breeding : public testing::Test {
protected:
  static constexpr int kFields = 20;

  Breeding() {
    create = sketch.function("create", handle, {});
    for (int field = 0; field < kFields; ++field) {
      const CallableId setter = sketch.function("set" + std::to_string(field), sketch.nothing,
                                                {{"self", handle}, {"value", sketch.integer}});
      model::Graph &graph = sketch.program.graph;
      model::LinkedFunction function;
      function.vertex = graph.vertices.add({});
      fields.push_back(graph.vertices.add({.kind = model::VertexKind::Field}));
      for (int parameter = 0; parameter < 2; ++parameter)
        graph.edges.push_back({model::EdgeKind::Declares, function.vertex,
                               graph.vertices.add({.kind = model::VertexKind::Parameter})});
      graph.edges.push_back({model::EdgeKind::Flows, graph.edges.back().to, fields.back()});
      sketch.program.callables[setter].function = sketch.program.functions.add(function);
    }
  }

  struct Tools {
    explicit Tools(const model::Program &program)
        : contracts(program, contracts::inferRules(program)), catalog(program, contracts, false),
          calls(program), seeds(program, calls), mutator(program, contracts, catalog, seeds, random) {}
    Random random{1};
    contracts::Contracts contracts;
    Catalog catalog;
    model::CallGraph calls;
    Seeds seeds;
    Mutator mutator;
  };

  Sketch sketch{{.source = "/src/a.c"}};
  const TypeId handle = sketch.pointer(sketch.object("settings"));
  CallableId create;
  std::vector<model::VertexId> fields;
};

TEST_F(Breeding, SteeringCallsTheSetterOfTheGoalsFieldOnTheTestsOwnObject) {
  model::Graph &graph = sketch.program.graph;
  const model::VertexId goal = graph.vertices.add({.kind = model::VertexKind::Condition});
  graph.edges.push_back({model::EdgeKind::Flows, fields[7], goal});
  Tools tools(sketch.program);
  const Levers levers(sketch.program, tools.catalog);
  levers.mark(graph);
  graph::Ranking ranking(graph, options::Ranking::PageRank);
  Guidance guidance(sketch.program, levers, ranking, tools.mutator, tools.random);
  const NodeId object = sketch.call(create);
  sketch.call(static_cast<CallableId>(1), {object, sketch.number(sketch.integer, 0)});
  const sequence::Test parent = sketch.take().test;
  tools.mutator.setParent(parent);
  const sequence::Comparison comparison{.rhs = {4711}};
  guidance.aimAt(goal, &comparison, {});

  int hits = 0;
  for (int round = 0; round < 200; ++round) {
    sequence::Test child = parent;
    ASSERT_TRUE(guidance.steer(child));
    ASSERT_EQ(sketch.program.callables[tools.mutator.lastChange().callable].name, "set7");
    const NodeId call = child.steps[1];
    hits += child[call].callable == tools.mutator.lastChange().callable &&
            child.operands(call)[0] == object && child[child.operands(call)[1]].bits == 4711;
    guidance.observe(true, false);
  }
  EXPECT_GT(hits, 15);
  EXPECT_TRUE(ranking.influence().hasObserved(fields[7], goal));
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
  Crossover crossover(program, tools.contracts, tools.catalog, tools.random);

  std::vector<sequence::Test> population(8);
  for (int round = 0; round < 5000; ++round) {
    sequence::Test &parent = tools.random.pick(population);
    tools.mutator.setParent(parent);
    sequence::Test child = parent;
    for (int count = 0; count < 3; ++count)
      tools.mutator.mutate(child, Rates::drawMutation(tools.random));
    if (round % 4 == 0 && !crossover.graft(child, tools.mutator.anatomy(), tools.random.pick(population)))
      crossover.merge(child, tools.random.pick(population));
    else if (round % 4 == 1)
      crossover.splice(child, tools.random.pick(population));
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

TEST(Numerals, ScanfAcceptsWhatIsMadeForItsFormat) {
  Random random(1);
  const Constants constants{.integers = {-7}, .reals = {1e-3}, .tokens = {"word"}};
  for (int round = 0; round < 500; ++round) {
    std::string text;
    appendScanned(text, "x=%ld, %lf%% %7[a-z];%c", constants, random);
    int used = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    std::sscanf(text.c_str(), "x=%*d, %*f%% %*7[a-z];%*c%n", &used);
    EXPECT_EQ(used, text.size()) << text;
  }
  double value = 0;
  EXPECT_EQ(findNumeral("a=-12.5e1,3", 0, value), "-12.5e1");
  EXPECT_EQ(value, -125);
  EXPECT_TRUE(findNumeral("1 x", 1, value).empty());
}

TEST(Rates, AnOperatorThatGainsIsDrawnMoreAndNoneIsStarved) {
  Random random(1);
  Rates rates;
  const auto count = [&](Operator wanted) {
    int drawn = 0;
    for (int round = 0; round < 20000; ++round)
      drawn += rates.draw(random) == wanted;
    return drawn;
  };
  const int before = count(Operator::RepeatCalls);
  for (int round = 0; round < 50000; ++round) {
    const Operator used = rates.draw(random);
    rates.credit(used, 100, used == Operator::RepeatCalls);
  }
  EXPECT_GT(count(Operator::RepeatCalls), 3 * before);
  EXPECT_GT(count(Operator::MoveCall), 0);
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
