#include "gnn/graph/Influence.h"

#include <algorithm>
#include <unordered_set>

namespace allele::graph {
namespace {

using model::EdgeKind;
using model::VertexId;
using model::VertexKind;

constexpr std::size_t kLargestSlice = 8192;
constexpr float kRestart = 0.15F;
constexpr float kPrecision = 1e-4F;
constexpr float kObservedWeight = 2;
/// What a method reads stands in for the flows that the IR does not show, as through a union.
constexpr float kReadWeight = 0.05F;

/// How readily the walk goes against the edge. Data counts most: a test that is close to a goal has already
/// passed the conditions before it.
float weightOf(const model::Edge &edge, VertexKind effect) {
  switch (edge.kind) {
  case EdgeKind::Flows:
    return 1;
  case EdgeKind::Controls:
    return effect == VertexKind::Condition ? 0.25F : 0.5F;
  case EdgeKind::Calls:
    return 0.5F;
  case EdgeKind::Accesses:
    return edge.writes ? 0.3F : 0;
  case EdgeKind::Declares:
    return effect == VertexKind::Parameter ? 0 : 0.1F;
  default:
    return 0;
  }
}

} // namespace

void sortByScore(std::vector<Scored> &scores) {
  std::ranges::sort(scores, {}, [](const Scored &scored) { return std::pair(-scored.score, scored.vertex); });
}

Influence::Influence(const model::Graph &graph) {
  arcs_.rows.resize(graph.vertices.size());
  observed_.rows.resize(graph.vertices.size());
  residues_.rows.resize(graph.vertices.size());
  scores_.rows.resize(graph.vertices.size());
  for (const model::Edge &edge : graph.edges) {
    const bool isDependence = edge.kind == EdgeKind::Flows || edge.kind == EdgeKind::Controls;
    if (const float weight = weightOf(edge, graph.vertices[edge.to].kind); weight > 0)
      arcs_[edge.to].push_back({edge.from, weight, isDependence});
    else if (edge.kind == EdgeKind::Accesses)
      arcs_[edge.from].push_back({edge.to, kReadWeight, false});
    else if (edge.kind == EdgeKind::Observed)
      observe(edge.from, edge.to, edge.tries, edge.moves);
  }
}

void Influence::observe(VertexId cause, VertexId goal, std::uint32_t tries, std::uint32_t moves) {
  std::vector<model::Edge> &edges = observed_[goal];
  const auto known = std::ranges::find(edges, cause, &model::Edge::from);
  model::Edge &edge =
      known != edges.end() ? *known : edges.emplace_back(model::Edge{EdgeKind::Observed, cause, goal});
  edge.tries += tries;
  edge.moves += moves;
}

bool Influence::hasObserved(VertexId cause, VertexId goal) const {
  return std::ranges::count(observed_[goal], cause, &model::Edge::from) != 0;
}

std::span<const model::Edge> Influence::observationsOf(VertexId goal) const {
  return observed_[goal];
}

std::vector<model::Edge> Influence::observations() const {
  std::vector<model::Edge> all;
  for (const std::vector<model::Edge> &edges : observed_)
    all.insert(all.end(), edges.begin(), edges.end());
  return all;
}

template <class Visitor>
void Influence::forEachArc(VertexId effect, Visitor visit) const {
  std::ranges::for_each(arcs_[effect], visit);
  for (const model::Edge &edge : observed_[effect])
    if (edge.moves != 0)
      visit(Arc{edge.from,
                kObservedWeight * static_cast<float>(edge.moves) / static_cast<float>(edge.tries + 1), true});
}

std::vector<VertexId> Influence::slice(VertexId effect) const {
  std::vector<VertexId> order = {effect};
  std::unordered_set<VertexId> seen = {effect};
  for (std::size_t next = 0; next < std::min(order.size(), kLargestSlice); ++next)
    forEachArc(order[next], [&](const Arc &arc) {
      if (arc.isDependence && seen.insert(arc.cause).second)
        order.push_back(arc.cause);
    });
  return order;
}

std::vector<Scored> Influence::pageRank(VertexId effect) {
  std::vector<VertexId> touched = {effect};
  std::vector<VertexId> queue = {effect};
  residues_[effect] = 1;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const VertexId vertex = queue[next];
    const float residue = std::exchange(residues_[vertex], 0);
    scores_[vertex] += kRestart * residue;
    // What has only weak arcs passes little on.
    float total = 0;
    forEachArc(vertex, [&](const Arc &arc) { total += arc.weight; });
    const float share = (1 - kRestart) * residue / std::max(total, 0.5F);
    forEachArc(vertex, [&](const Arc &arc) {
      const float before = residues_[arc.cause];
      if (before == 0 && scores_[arc.cause] == 0)
        touched.push_back(arc.cause);
      residues_[arc.cause] += share * arc.weight;
      if (before < kPrecision && residues_[arc.cause] >= kPrecision)
        queue.push_back(arc.cause);
    });
  }
  std::vector<Scored> scores;
  scores.reserve(touched.size());
  for (const VertexId vertex : touched)
    scores.push_back(
        {vertex, std::exchange(scores_[vertex], 0) + kRestart * std::exchange(residues_[vertex], 0)});
  return scores;
}

} // namespace allele::graph
