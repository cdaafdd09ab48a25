#include "gnn/graph/Ranking.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace allele::graph {
namespace {

using model::indexOf;
using model::VertexId;
using Method = options::Ranking;

constexpr std::size_t kMostRanked = 48;
constexpr std::size_t kMostUnordered = 256;
constexpr std::size_t kMostNearest = 12;
/// What the decoder alone can give a variable that the walk does not reach, as a share of the best score.
constexpr float kScoreOutsideSlice = 0.02F;

void keepBest(std::vector<Scored> &scores, std::size_t count) {
  sortByScore(scores);
  scores.resize(std::min(scores.size(), count));
}

void scaleToOne(std::vector<Scored> &scores) {
  float total = 0;
  for (const Scored &scored : scores)
    total += scored.score;
  for (Scored &scored : scores)
    scored.score /= total;
}

/// Only the order counts, so that the methods' scales do not.
void shareByRank(std::vector<Scored> &scores, float exponent) {
  for (std::size_t rank = 0; rank < scores.size(); ++rank)
    scores[rank].score = std::pow(static_cast<float>(rank + 1), -exponent);
}

} // namespace

Ranking::Ranking(const model::Graph &graph, Method method)
    : graph_(graph), method_(method), influence_(graph) {
  for (const VertexId id : graph.vertices.ids())
    if (graph.vertices[id].isState())
      state_.push_back(id);
}

float Ranking::product(VertexId first, VertexId second) const {
  const float *row = &embeddings_.values[indexOf(first) * embeddings_.columns];
  return std::transform_reduce(row, row + embeddings_.columns,
                               &embeddings_.values[indexOf(second) * embeddings_.columns], 0.0F);
}

std::vector<Scored> Ranking::byNorm() const {
  std::vector<Scored> scores;
  for (const VertexId id : embeddings_.rows == 0 ? std::span<const VertexId>() : state_)
    scores.push_back({id, product(id, id)});
  keepBest(scores, kMostUnordered);
  shareByRank(scores, 1);
  return scores;
}

std::vector<Scored> Ranking::bySlice(VertexId goal) const {
  std::vector<Scored> scores;
  for (const VertexId id : influence_.slice(goal))
    if (graph_.vertices[id].isVariable() && scores.size() < kMostUnordered)
      scores.push_back({id, 1});
  return scores;
}

std::vector<Scored> Ranking::byPageRank(VertexId goal) {
  std::vector<Scored> scores = influence_.pageRank(goal);
  const std::span<const model::Edge> observed = influence_.observationsOf(goal);
  std::erase_if(scores, [&](const Scored &scored) {
    return !graph_.vertices[scored.vertex].isVariable() &&
           std::ranges::none_of(observed, [&](const model::Edge &edge) {
             return edge.from == scored.vertex && edge.moves != 0;
           });
  });
  if (embeddings_.rows != 0)
    addDecoder(goal, scores);
  discountFailures(goal, scores);
  keepBest(scores, kMostRanked);
  shareByRank(scores, 1.5F);
  return scores;
}

/// Weighs the walk's scores by the decoder's probability, and lets the decoder name state outside the slice.
void Ranking::addDecoder(VertexId goal, std::vector<Scored> &scores) const {
  const auto probability = [&](VertexId id) { return 1 / (1 + std::exp(-product(id, goal))); };
  std::vector<Scored> favourites;
  favourites.reserve(state_.size());
  for (const VertexId id : state_)
    favourites.push_back({id, product(id, goal)});
  keepBest(favourites, kMostNearest);
  const float best = scores.empty() ? 1 : std::ranges::max(scores, {}, &Scored::score).score;
  for (const Scored &favourite : favourites)
    if (std::ranges::count(scores, favourite.vertex, &Scored::vertex) == 0)
      scores.push_back({favourite.vertex, kScoreOutsideSlice * best});
  for (Scored &scored : scores)
    scored.score *= probability(scored.vertex);
}

/// A variable that has often been changed to no effect gives way to those that have not been tried.
void Ranking::discountFailures(VertexId goal, std::vector<Scored> &scores) const {
  constexpr float kPatience = 16;
  // A flag moves no distance until the very change that covers the goal.
  constexpr float kLeastFactor = 0.15F;
  for (const model::Edge &edge : influence_.observationsOf(goal))
    if (const auto found = std::ranges::find(scores, edge.from, &Scored::vertex); found != scores.end())
      found->score *= std::max(kLeastFactor, (kPatience + static_cast<float>(edge.moves)) /
                                                 (kPatience + static_cast<float>(edge.tries)));
}

std::vector<Scored> Ranking::causesOf(VertexId goal) {
  std::vector<Scored> scores = method_ == Method::Uniform ? std::vector<Scored>()
                               : method_ == Method::Norm  ? byNorm()
                               : method_ == Method::Slice ? bySlice(goal)
                                                          : byPageRank(goal);
  scaleToOne(scores);
  return scores;
}

std::vector<Scored> Ranking::causesOf(std::span<const VertexId> goals) {
  if (method_ == Method::Norm)
    return causesOf(model::kNo<VertexId>);
  std::map<VertexId, float> totals;
  for (const VertexId goal : goals)
    for (const Scored &scored : causesOf(goal))
      totals[scored.vertex] += scored.score;
  std::vector<Scored> scores;
  scores.reserve(totals.size());
  for (const auto &[vertex, total] : totals)
    scores.push_back({vertex, total});
  sortByScore(scores);
  scaleToOne(scores);
  return scores;
}

std::vector<Scored> Ranking::nearest(VertexId effect, bool (*isWanted)(const model::Vertex &)) {
  std::vector<Scored> scores = influence_.pageRank(effect);
  std::erase_if(scores, [&](const Scored &scored) { return !isWanted(graph_.vertices[scored.vertex]); });
  keepBest(scores, kMostNearest);
  scaleToOne(scores);
  return scores;
}

std::vector<Scored> Ranking::wordsOf(VertexId goal) {
  if (method_ == Method::Uniform || method_ == Method::Norm)
    return {};
  return nearest(goal, [](const model::Vertex &vertex) { return vertex.kind == model::VertexKind::Word; });
}

std::vector<Scored> Ranking::leversOf(VertexId variable) {
  if (!graph_.vertices[variable].isState())
    return {{variable, 1}};
  return nearest(variable, [](const model::Vertex &vertex) { return vertex.isLever; });
}

} // namespace allele::graph
