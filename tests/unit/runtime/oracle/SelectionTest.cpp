#include "runtime/oracle/Selection.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace allele::oracle {
namespace {

using model::GoalId;

class Selection : public testing::Test {
protected:
  Selection() {
    sketch.program.goals.rows.resize(
        kGoals, {.kind = model::OutcomeKind::Branch, .function = sketch.program.functions.add({})});
    sketch.program.callables[hidden].access = model::Access::Internal;
  }

  void addWitness(CallableId callable, std::vector<GoalId> covered) {
    sketch.call(callable);
    witnesses.push_back({sketch.take().test, std::move(covered)});
  }

  std::vector<Choice> choose() const {
    return chooseWitnesses(sketch.program, witnesses,
                           findWantedGoals(sketch.program, witnesses, std::vector<bool>(kGoals)));
  }

  static constexpr std::size_t kGoals = 30;
  Sketch sketch{{.source = "/src/a.c"}};
  const CallableId open = sketch.function("open", sketch.integer, {});
  const CallableId hidden = sketch.function("hidden", sketch.integer, {});
  std::vector<sequence::Witness> witnesses;
};

TEST_F(Selection, GivesEveryCoveredGoalToExactlyOneTest) {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    witnesses.clear();
    std::set<GoalId> covered;
    for (int count = 0; count < 12; ++count) {
      std::set<GoalId> goals;
      while (goals.size() < 1 + random() % 6)
        goals.insert(static_cast<GoalId>(random() % kGoals));
      covered.insert(goals.begin(), goals.end());
      addWitness(open, {goals.begin(), goals.end()});
    }

    std::vector<GoalId> assigned;
    for (const Choice &choice : choose()) {
      EXPECT_THAT(choice.purpose, testing::IsSubsetOf(witnesses[choice.witness].covered));
      assigned.insert(assigned.end(), choice.purpose.begin(), choice.purpose.end());
    }
    EXPECT_THAT(assigned, testing::UnorderedElementsAreArray(covered));
  }
}

TEST_F(Selection, LeavesAnInternalTestOnlyWhatTheApiDoesNotReach) {
  addWitness(hidden, {GoalId{0}, GoalId{1}, GoalId{2}});
  addWitness(open, {GoalId{1}});

  const std::vector<Choice> choices = choose();
  ASSERT_EQ(choices.size(), 2U);
  EXPECT_EQ(choices[0].witness, 1U);
  EXPECT_THAT(choices[1].purpose, testing::ElementsAre(GoalId{0}, GoalId{2}));
}

TEST_F(Selection, WantsOnlyVectorsThatCompleteAPair) {
  for (model::Goal &goal : sketch.program.goals)
    goal.kind = model::OutcomeKind::Vector;
  sketch.program.conditions = {{.pairs = {{GoalId{0}, GoalId{1}}}}, {.pairs = {{GoalId{2}, GoalId{3}}}}};
  for (model::McdcCondition &condition : sketch.program.conditions)
    condition.function = model::FunctionId{0};
  addWitness(open, {GoalId{0}, GoalId{1}, GoalId{2}});

  EXPECT_THAT(choose().at(0).purpose, testing::ElementsAre(GoalId{0}, GoalId{1}));
}

} // namespace
} // namespace allele::oracle
