#include "gnn/tool/NormRanking.h"

#include "gnn/net/Autoencoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace allele::tool {

NormRanking rankByNorm(const model::Graph &graph, std::uint64_t seed, unsigned epochs) {
  graph::Random random(seed);
  const graph::Input input(graph::adjacencyOf(graph), graph::featuresOf(graph, random));
  net::Autoencoder autoencoder(net::initialParameters(input.spreadFeatures.columns, random));

  NormRanking ranking;
  graph::Examples examples = {.links = input.adjacency.links()};
  for (unsigned epoch = 0; epoch < epochs && !examples.links.empty(); ++epoch) {
    examples.gaps = input.adjacency.sampleGaps(examples.links.size(), random);
    ranking.losses.push_back(autoencoder.learn(input, examples));
  }

  const graph::Matrix embeddings = autoencoder.embed(input);
  for (const model::VertexId id : graph.vertices.ids()) {
    if (!graph.vertices[id].isVariable())
      continue;
    const float *row = &embeddings.values[model::indexOf(id) * embeddings.columns];
    ranking.variables.push_back({id, std::sqrt(std::inner_product(row, row + embeddings.columns, row, 0.0))});
  }
  std::ranges::sort(ranking.variables, {}, [](const NormRanking::Variable &variable) {
    return std::pair(-variable.score, variable.id);
  });
  return ranking;
}

} // namespace allele::tool
