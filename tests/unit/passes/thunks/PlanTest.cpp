#include "passes/thunks/Plan.h"

#include <gmock/gmock.h>

#include <random>

namespace allele::thunks {
namespace {

using namespace model;
using testing::ElementsAre;
using testing::Field;

class Trial : public testing::Test {
protected:
  CallableId add(Callable callable, const std::string &error = {}) {
    if (!isSet(callable.result.type))
      callable.result.type = nothing;
    const bool isReported = callable.kind == CallableKind::Function;
    const CallableId id = plan.interface.callables.add(std::move(callable));
    plan.pieces.push_back({.callable = id, .isReported = isReported, .error = error});
    return id;
  }

  Plan plan;
  TypeId nothing = plan.interface.types.add({});
  TypeId list = plan.interface.types.add({.kind = TypeKind::Sequence});
};

TEST_F(Trial, AResultThatCannotBeDestroyedDropsItsFunction) {
  plan.interface.types[list].destructor = add({.kind = CallableKind::Internal}, "incomplete type");
  add({.name = "byValue", .result = {.type = list}});
  add({.name = "byReference", .result = {.type = list, .reference = Reference::Lvalue}});

  const Interface interface = survivorsOf(plan).interface;
  EXPECT_THAT(interface.callables.rows, ElementsAre(Field(&Callable::name, "byReference")));
  EXPECT_THAT(interface.skipped, ElementsAre(Field(&Skipped::name, "byValue")));
  EXPECT_FALSE(isSet(interface.types[list].destructor));
}

TEST_F(Trial, AContainerThatCannotBeBuiltIsAnObject) {
  plan.interface.types[list].builder = add({.kind = CallableKind::Internal}, "no operator<");
  EXPECT_EQ(survivorsOf(plan).interface.types[list].kind, TypeKind::Object);
}

TEST_F(Trial, SurvivorsKeepTheirOwnThunksAndHelpers) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::vector<CallableId> expected;
  for (std::uint32_t index = 0; index < 200; ++index) {
    const bool helperFails = random() % 4 == 0;
    const bool thunkFails = random() % 4 == 0;
    plan.interface.helpers.push_back({.key = std::to_string(index)});
    plan.pieces.push_back({.helper = index, .error = helperFails ? "error" : ""});
    const CallableId id = add({.key = std::to_string(index), .helpers = {index}}, thunkFails ? "error" : "");
    if (!helperFails && !thunkFails)
      expected.push_back(id);
  }

  const auto [interface, planned] = survivorsOf(decodePlan(encode(plan)));
  ASSERT_EQ(planned, expected);
  EXPECT_EQ(interface.helpers.size(), expected.size());
  for (const CallableId id : interface.callables.ids()) {
    const Callable &callable = interface.callables[id];
    EXPECT_EQ(callable.key, std::to_string(indexOf(planned[indexOf(id)])));
    EXPECT_EQ(interface.helpers[callable.helpers.front()].key, callable.key);
  }
}

} // namespace
} // namespace allele::thunks
