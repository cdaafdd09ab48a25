#include "gnn/tool/Trainers.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace allele::tool {
namespace {

using model::EdgeKind;
using model::VertexId;
using model::VertexKind;

/// Classes whose methods each use one field of their own class.
model::Graph classes(int count, int membersEach) {
  model::Graph graph;
  for (int index = 0; index < count; ++index) {
    const VertexId owner = graph.vertices.add({.kind = VertexKind::Class});
    for (int member = 0; member < membersEach; ++member) {
      const VertexId field = graph.vertices.add({.kind = VertexKind::Field});
      const VertexId method = graph.vertices.add({.kind = VertexKind::Method});
      graph.edges.push_back({EdgeKind::HasField, owner, field});
      graph.edges.push_back({EdgeKind::HasMethod, owner, method});
      graph.edges.push_back({EdgeKind::Accesses, method, field});
    }
  }
  return graph;
}

double lateLoss(const graph::Training &training) {
  return std::accumulate(training.losses.end() - 10, training.losses.end(), 0.0) / 10;
}

double product(const graph::Matrix &embeddings, VertexId first, VertexId second) {
  double sum = 0;
  for (std::size_t column = 0; column < embeddings.columns; ++column)
    sum += embeddings.at(model::indexOf(first), column) * embeddings.at(model::indexOf(second), column);
  return sum;
}

TEST(Trainers, LowerTheLossAndDependOnTheSeedAlone) {
  const model::Graph graph = classes(12, 4);
  for (const auto train : {trainAsPublished, trainMasked}) {
    const graph::Training training = train(graph, 1, 200);
    ASSERT_EQ(training.losses.size(), 200);
    EXPECT_LT(lateLoss(training), 0.8 * training.losses.front());
    EXPECT_EQ(training.embeddings.rows, graph.vertices.size());
    EXPECT_EQ(train(graph, 7, 5).embeddings.values, train(graph, 7, 5).embeddings.values);
    EXPECT_NE(train(graph, 7, 5).losses, train(graph, 8, 5).losses);
  }
}

TEST(Trainers, ThePublishedOneSeesOnlyThePublishedGraph) {
  model::Graph graph = classes(3, 2);
  const std::vector<double> losses = trainAsPublished(graph, 1, 5).losses;
  const VertexId condition = graph.vertices.add({.kind = VertexKind::Condition});
  graph.edges.push_back({EdgeKind::Flows, VertexId{1}, condition});
  graph.edges.push_back({EdgeKind::Flows, VertexId{1}, VertexId{3}});
  EXPECT_EQ(trainAsPublished(graph, 1, 5).losses, losses);
}

TEST(Trainers, TheMaskedOneLearnsWhatTheSearchObserved) {
  // By their structure alone, the two fields of each pair are alike to its condition.
  model::Graph graph = classes(16, 2);
  std::vector<std::array<VertexId, 3>> triples;
  for (std::uint32_t owner = 0; owner < 16 * 5; owner += 5) {
    const VertexId condition = graph.vertices.add({.kind = VertexKind::Condition});
    const VertexId cause{owner + (owner % 2 == 0 ? 1 : 3)};
    const VertexId idle{owner + (owner % 2 == 0 ? 3 : 1)};
    graph.edges.push_back(
        {.kind = EdgeKind::Observed, .from = cause, .to = condition, .tries = 20, .moves = 9});
    graph.edges.push_back({.kind = EdgeKind::Observed, .from = idle, .to = condition, .tries = 20});
    triples.push_back({cause, idle, condition});
  }
  const graph::Matrix embeddings = trainMasked(graph, 1, 200).embeddings;
  EXPECT_GE(std::ranges::count_if(triples,
                                  [&](const auto &triple) {
                                    return product(embeddings, triple[0], triple[2]) >
                                           product(embeddings, triple[1], triple[2]);
                                  }),
            15);
}

TEST(Trainers, TakeGraphsWithNothingToLearn) {
  model::Graph lone;
  lone.vertices.add({.kind = VertexKind::Global});
  for (const auto train : {trainAsPublished, trainMasked}) {
    EXPECT_EQ(train({}, 1, 5).embeddings.rows, 0);
    EXPECT_TRUE(train(lone, 1, 5).losses.empty());
    EXPECT_EQ(train(lone, 1, 5).embeddings.rows, 1);
  }
}

} // namespace
} // namespace allele::tool
