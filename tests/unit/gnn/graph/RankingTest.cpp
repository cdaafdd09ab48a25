#include "gnn/graph/Ranking.h"
#include "gnn/graph/Drawing.h"
#include "gnn/graph/Training.h"

#include <gmock/gmock.h>

#include <random>

namespace allele::graph {
namespace {

using model::EdgeKind;
using model::VertexId;
using model::VertexKind;
using Method = options::Ranking;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

/// if (earlier) if (isHot()) ..., where isHot reads `degrees` and heat(to) sets it. Nothing reads `label`.
class Oven : public testing::Test {
protected:
  Oven() {
    graph.edges = {{EdgeKind::Flows, to, degrees},     {EdgeKind::Accesses, heat, degrees, true},
                   {EdgeKind::Flows, degrees, isHot},  {EdgeKind::Flows, isHot, goal},
                   {EdgeKind::Flows, door, earlier},   {EdgeKind::Controls, earlier, goal},
                   {EdgeKind::Flows, celsius, degrees}};
  }

  VertexId add(VertexKind kind, const std::string &name, bool isLever = false) {
    return graph.vertices.add({.kind = kind, .name = name, .isLever = isLever});
  }

  std::vector<std::string> names(const std::vector<Scored> &scores) const {
    std::vector<std::string> list;
    list.reserve(scores.size());
    for (const Scored &scored : scores)
      list.push_back(graph.vertices[scored.vertex].name);
    return list;
  }

  model::Graph graph;
  const VertexId degrees = add(VertexKind::Field, "degrees");
  const VertexId door = add(VertexKind::Field, "door");
  const VertexId label = add(VertexKind::Field, "label");
  const VertexId heat = add(VertexKind::Method, "heat", true);
  const VertexId to = add(VertexKind::Parameter, "heat(to)", true);
  const VertexId isHot = add(VertexKind::Result, "isHot()");
  const VertexId earlier = add(VertexKind::Condition, "door & \"x\"");
  const VertexId goal = add(VertexKind::Condition, "isHot()");
  const VertexId celsius = add(VertexKind::Word, "celsius");
};

TEST_F(Oven, TheSliceHasWhatTheGoalDependsOnInEqualShares) {
  const std::vector<Scored> causes = Ranking(graph, Method::Slice).causesOf(goal);
  EXPECT_THAT(names(causes), UnorderedElementsAre("degrees", "door", "heat(to)"));
  EXPECT_FLOAT_EQ(causes.front().score, causes.back().score);
}

TEST_F(Oven, PageRankPutsDataBeforeControl) {
  Ranking ranking(graph, Method::PageRank);
  EXPECT_THAT(names(ranking.causesOf(goal)), ElementsAre("degrees", "heat(to)", "door"));
  EXPECT_THAT(names(ranking.causesOf(earlier)), ElementsAre("door"));
  EXPECT_THAT(names(ranking.leversOf(degrees)), ElementsAre("heat(to)", "heat"));
  EXPECT_THAT(names(ranking.wordsOf(goal)), ElementsAre("celsius"));
}

TEST_F(Oven, WhatIsObservedOutweighsTheStructure) {
  Ranking ranking(graph, Method::PageRank);
  ranking.influence().observe(label, goal, 10, 8);
  ranking.influence().observe(degrees, goal, 500, 0);
  const std::vector<std::string> order = names(ranking.causesOf(goal));
  EXPECT_EQ(order.front(), "label");
  EXPECT_GT(std::ranges::find(order, "degrees"), std::ranges::find(order, "heat(to)"));
}

TEST_F(Oven, TheDecoderReordersTheSliceAndAddsToIt) {
  Matrix embeddings(graph.vertices.size(), 1);
  for (const auto &[vertex, value] :
       {std::pair(goal, 2.0F), {door, 2.0F}, {label, 3.0F}, {degrees, -4.0F}, {to, -5.0F}})
    embeddings.at(model::indexOf(vertex), 0) = value;
  Ranking causal(graph, Method::Causal);
  causal.setEmbeddings(embeddings);
  EXPECT_THAT(names(causal.causesOf(goal)), ElementsAre("door", "label", "degrees", "heat(to)"));

  Ranking norm(graph, Method::Norm);
  EXPECT_TRUE(norm.causesOf(goal).empty());
  norm.setEmbeddings(embeddings);
  EXPECT_THAT(names(norm.causesOf(earlier)), ElementsAre("degrees", "label", "door"));
}

TEST_F(Oven, ADrawingKeepsTextAsText) {
  EXPECT_THAT(toDot(graph), HasSubstr(R"(label="0: door &amp; \"x\"")"));
  const std::string around = toDot(graph, std::array{degrees});
  EXPECT_THAT(around, HasSubstr("heat(to)"));
  EXPECT_THAT(around, Not(HasSubstr("door")));
}

TEST(Influence, PushesComeCloseToThePowerMethod) {
  constexpr std::size_t kSize = 30;
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random(seed);
    model::Graph graph;
    graph.vertices.rows.resize(kSize);
    std::vector<double> degrees(kSize);
    while (graph.edges.size() < 2 * kSize) {
      graph.edges.push_back({EdgeKind::Flows, static_cast<VertexId>(random() % kSize),
                             static_cast<VertexId>(random() % kSize)});
      ++degrees[model::indexOf(graph.edges.back().to)];
    }
    std::vector<double> expected(kSize);
    for (int round = 0; round < 100; ++round) {
      std::vector<double> next(kSize);
      next[0] = 0.15;
      for (const model::Edge &edge : graph.edges)
        next[model::indexOf(edge.from)] +=
            0.85 * expected[model::indexOf(edge.to)] / degrees[model::indexOf(edge.to)];
      expected = next;
    }
    Influence influence(graph);
    influence.pageRank(VertexId{1}); // must leave nothing behind
    for (const Scored &scored : influence.pageRank(VertexId{0}))
      expected[model::indexOf(scored.vertex)] -= scored.score;
    EXPECT_THAT(expected, testing::Each(testing::DoubleNear(0, 1e-3))) << "seed " << seed;
  }
}

TEST(Training, ReadsWhatItWritesAndRefusesAnotherGraphs) {
  Training training{.losses = {1.5}, .embeddings = {2, 2}};
  training.embeddings.values = {0.1F, -2, 3e-9F, 4};
  EXPECT_EQ(trainingFromJson(toJson(training), 2).embeddings.values, training.embeddings.values);
  EXPECT_THROW(trainingFromJson(toJson(training), 3), std::runtime_error);
}

} // namespace
} // namespace allele::graph
