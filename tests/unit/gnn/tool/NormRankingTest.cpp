#include "gnn/tool/NormRanking.h"

#include <gtest/gtest.h>

#include <algorithm>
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

TEST(NormRanking, LowersTheLossAndRanksEachVariable) {
  const model::Graph graph = classes(12, 4);
  const NormRanking ranking = rankByNorm(graph, 1, 200);

  ASSERT_EQ(ranking.losses.size(), 200);
  const double lateLoss = std::accumulate(ranking.losses.end() - 10, ranking.losses.end(), 0.0) / 10;
  EXPECT_LT(lateLoss, 0.75 * ranking.losses.front());
  EXPECT_EQ(ranking.variables.size(), 48);
  EXPECT_TRUE(std::ranges::is_sorted(ranking.variables, std::greater(), &NormRanking::Variable::score));
  for (const NormRanking::Variable &variable : ranking.variables)
    EXPECT_EQ(graph.vertices[variable.id].kind, VertexKind::Field);
}

TEST(NormRanking, DependsOnTheSeedAlone) {
  const model::Graph graph = classes(3, 2);
  EXPECT_EQ(rankByNorm(graph, 7, 5).losses, rankByNorm(graph, 7, 5).losses);
  EXPECT_NE(rankByNorm(graph, 7, 5).losses, rankByNorm(graph, 8, 5).losses);
}

TEST(NormRanking, TakesGraphsWithNothingToLearn) {
  EXPECT_TRUE(rankByNorm({}, 1, 5).variables.empty());

  model::Graph lone;
  lone.vertices.add({.kind = VertexKind::Global});
  EXPECT_TRUE(rankByNorm(lone, 1, 5).losses.empty());
  EXPECT_EQ(rankByNorm(lone, 1, 5).variables.size(), 1);

  const NormRanking complete = rankByNorm(classes(1, 1), 1, 5);
  EXPECT_LT(complete.losses.back(), complete.losses.front());
}

} // namespace
} // namespace allele::tool
