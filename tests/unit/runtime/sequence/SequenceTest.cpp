#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Minimizer.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <random>

namespace allele::sequence {
namespace {

using testing::ElementsAre;

class Sequences : public testing::Test {
protected:
  std::vector<std::string> namesOf(const sequence::Test &test) const {
    std::vector<std::string> names;
    names.reserve(test.steps.size());
    for (const NodeId step : test.steps)
      names.push_back(sketch.program.callables[test[step].callable].name);
    return names;
  }

  /// The second operand of the last call of `put`; nothing if there is none.
  std::optional<Integer> numberPut(const sequence::Test &test) const {
    std::optional<Integer> number;
    for (const NodeId step : test.steps)
      if (test[step].callable == put)
        number = toInteger(sketch.program.types[sketch.integer], test[test.operands(step)[1]].bits);
    return number;
  }

  Sketch sketch{{.source = "/src/box.c"}};
  const TypeId box = sketch.pointer(sketch.object("box"));
  const CallableId create = sketch.function("create", box, {});
  const CallableId copy = sketch.function("copy", box, {{"box", box}});
  const CallableId put = sketch.function("put", sketch.nothing, {{"box", box}, {"value", sketch.integer}});
  const CallableId parse = sketch.function("parse", sketch.integer, {{"text", sketch.string}});
  sequence::Test &test = sketch.observed.test;
};

TEST_F(Sequences, NormalisingListsACallThatOnlyAnOperandNeeds) {
  sketch.call(parse, {sketch.text("unused")});
  const NodeId use = sketch.call(put, {sketch.call(create), sketch.number(sketch.integer, 1)});
  test.steps = {use};

  const sequence::Test result = normalized(test);
  EXPECT_THAT(namesOf(result), ElementsAre("create", "put"));
  EXPECT_EQ(result.nodes.size(), 3U);
  EXPECT_EQ(result.bytePool, "");
}

TEST_F(Sequences, RemovingACallRemovesItsUsers) {
  const NodeId first = sketch.call(create);
  sketch.call(put, {sketch.call(copy, {first}), sketch.number(sketch.integer, 1)});
  sketch.call(parse, {sketch.text("a")});

  removeCall(test, first);
  EXPECT_THAT(namesOf(test), ElementsAre("parse"));
}

TEST_F(Sequences, SplittingKeepsCallsOnOneObjectTogether) {
  const NodeId shared = sketch.call(create);
  sketch.call(parse, {sketch.text("a")});
  sketch.call(put, {shared, sketch.number(sketch.integer, 1)});
  sketch.call(copy, {shared});

  const std::vector<sequence::Test> parts = splitApart(test);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_THAT(namesOf(parts[0]), ElementsAre("parse"));
  EXPECT_THAT(namesOf(parts[1]), ElementsAre("create", "put", "copy"));
}

TEST_F(Sequences, AppendingKeepsEachTestsOwnBytes) {
  sketch.call(parse, {sketch.text("first")});
  sequence::Test joined = sketch.take().test;
  sketch.call(parse, {sketch.text("second")});

  append(joined, test);
  EXPECT_EQ(joined.bytes(joined.operands(joined.steps[0])[0]), "first");
  EXPECT_EQ(joined.bytes(joined.operands(joined.steps[1])[0]), "second");
}

TEST_F(Sequences, MinimisingDropsCallsAndCopiesThatDoNotMatter) {
  sketch.call(parse, {sketch.text("noise")});
  sketch.call(put, {sketch.call(copy, {sketch.call(create)}), sketch.number(sketch.integer, 77)});

  Minimizer minimizer(
      sketch.program, test, [&](sequence::Test &candidate) { return numberPut(candidate).has_value(); }, 100);
  minimizer.minimize();
  EXPECT_THAT(namesOf(minimizer.result()), ElementsAre("create", "put"));
  EXPECT_TRUE(numberPut(minimizer.result()) == 0);
}

TEST_F(Sequences, MinimisingEndsOnTheBoundaryOfAnyRange) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    const int sign = round % 2 == 0 ? 1 : -1;
    const Integer boundary = 3 + random() % 100000;
    sketch.take();
    sketch.call(put,
                {sketch.call(create), sketch.number(sketch.integer, sign * (boundary + random() % 1000000))});

    Minimizer minimizer(
        sketch.program, test,
        [&](sequence::Test &candidate) { return sign * numberPut(candidate).value_or(0) >= boundary; }, 200);
    minimizer.minimize();
    EXPECT_TRUE(numberPut(minimizer.result()) == sign * boundary) << "round " << round;
  }
}

TEST_F(Sequences, MinimisingKeepsOnlyTheBytesThatMatter) {
  sketch.call(parse, {sketch.text("\x01xyz=long and noisy;\xff")});

  Minimizer minimizer(
      sketch.program, test,
      [](sequence::Test &candidate) {
        const std::string_view text = candidate.bytes(candidate.operands(candidate.steps[0])[0]);
        return text.find('=') != std::string_view::npos && text.find('=') > 0;
      },
      500);
  minimizer.minimize();
  EXPECT_EQ(minimizer.result().bytePool, "a=");
}

TEST_F(Sequences, MinimisingKeepsToItsTrials) {
  sketch.call(parse, {sketch.text(std::string(100, 'x'))});
  int trials = 0;
  Minimizer(sketch.program, test, [&](sequence::Test &) { return ++trials < 0; }, 7).minimize();
  EXPECT_THAT(trials, testing::AllOf(testing::Gt(0), testing::Le(7)));
}

} // namespace
} // namespace allele::sequence
