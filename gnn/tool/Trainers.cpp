#include "gnn/tool/Trainers.h"

#include "gnn/net/Autoencoder.h"

#include <algorithm>

namespace allele::tool {
namespace {

using graph::Pair;
using model::EdgeKind;
using model::indexOf;
using model::VertexId;
using model::VertexKind;

/// Each hides another quarter of the edges.
constexpr std::size_t kMasks = 4;
/// After this many changes with no effect, a variable is taken to have none.
constexpr std::uint32_t kTriesToRuleOut = 8;

Pair pairOf(const model::Edge &edge) {
  return {static_cast<std::uint32_t>(edge.from), static_cast<std::uint32_t>(edge.to)};
}

/// Observations are few beside the structure, so they are repeated until they count for a third of the loss.
void addObserved(std::vector<Pair> &pairs, const std::vector<Pair> &observed) {
  const std::size_t wanted = std::max(pairs.size() / 2, observed.size());
  for (std::size_t index = 0; index < wanted && !observed.empty(); ++index)
    pairs.push_back(observed[index % observed.size()]);
}

} // namespace

graph::Training trainAsPublished(const model::Graph &graph, std::uint64_t seed, unsigned epochs) {
  std::vector<VertexKind> kinds;
  model::Table<VertexId, std::uint32_t> rows;
  for (const model::Vertex &vertex : graph.vertices) {
    rows.add(kinds.size());
    if (vertex.kind <= VertexKind::Global)
      kinds.push_back(vertex.kind);
  }
  std::vector<Pair> links;
  for (const model::Edge &edge : graph.edges)
    if (edge.kind <= EdgeKind::Accesses)
      links.push_back({rows[edge.from], rows[edge.to]});

  graph::Random random(seed);
  const graph::Input input({kinds.size(), links}, graph::featuresOf(kinds, VertexKind::Global, random));
  net::Autoencoder autoencoder(net::initialParameters(input.spreadFeatures.columns, random));
  graph::Training training;
  graph::Examples examples = {.links = input.adjacency.links()};
  for (unsigned epoch = 0; epoch < epochs && !examples.links.empty(); ++epoch) {
    examples.gaps = input.adjacency.sampleGaps(examples.links.size(), random);
    training.losses.push_back(autoencoder.learn(input, examples));
  }

  const graph::Matrix embeddings = autoencoder.embed(input);
  const std::size_t width = embeddings.columns;
  training.embeddings = {graph.vertices.size(), width};
  for (const VertexId id : graph.vertices.ids())
    if (graph.vertices[id].kind <= VertexKind::Global)
      std::copy_n(&embeddings.values[rows[id] * width], width, &training.embeddings.at(indexOf(id), 0));
  return training;
}

graph::Training trainMasked(const model::Graph &graph, std::uint64_t seed, unsigned epochs) {
  graph::Random random(seed);
  std::vector<VertexKind> kinds;
  for (const model::Vertex &vertex : graph.vertices)
    kinds.push_back(vertex.kind);
  const graph::Matrix features = graph::featuresOf(kinds, VertexKind::Word, random);

  std::vector<Pair> all;
  std::vector<Pair> ruledOut;
  std::array<std::vector<Pair>, kMasks> shown;
  std::array<std::vector<Pair>, kMasks> hiddenMoves;
  std::array<graph::Examples, kMasks> examples;
  for (const model::Edge &edge : graph.edges) {
    const bool isObserved = edge.kind == EdgeKind::Observed;
    if (isObserved && edge.moves == 0) {
      if (edge.tries >= kTriesToRuleOut)
        ruledOut.push_back(pairOf(edge));
      continue;
    }
    all.push_back(pairOf(edge));
    const std::size_t hiding = random() % kMasks;
    for (std::size_t mask = 0; mask < kMasks; ++mask)
      (mask != hiding ? shown[mask]
       : isObserved   ? hiddenMoves[mask]
                      : examples[mask].links)
          .push_back(all.back());
  }

  const graph::Input whole({kinds.size(), all}, features);
  std::vector<graph::Input> masked;
  for (std::size_t mask = 0; mask < std::min<std::size_t>(kMasks, epochs); ++mask) {
    masked.emplace_back(graph::Adjacency(kinds.size(), shown[mask]), features);
    addObserved(examples[mask].links, hiddenMoves[mask]);
  }
  net::Autoencoder autoencoder(net::initialParameters(features.columns, random));
  graph::Training training;
  for (unsigned epoch = 0; epoch < epochs; ++epoch) {
    graph::Examples &batch = examples[epoch % kMasks];
    if (batch.links.empty())
      continue;
    batch.gaps = whole.adjacency.sampleGaps(batch.links.size(), random);
    addObserved(batch.gaps, ruledOut);
    training.losses.push_back(autoencoder.learn(masked[epoch % kMasks], batch));
  }
  training.embeddings = autoencoder.embed(whole);
  return training;
}

} // namespace allele::tool
