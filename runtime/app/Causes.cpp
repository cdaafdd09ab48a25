#include "runtime/app/Causes.h"

#include "gnn/graph/Setters.h"

#include <set>

namespace allele::app {
namespace {

using model::VertexId;

// A ranking takes about a millisecond.
constexpr std::size_t kMostOpenConditions = 2000;
constexpr std::size_t kSampledConditions = 500;
constexpr std::size_t kMostOverall = 30;
constexpr std::size_t kMostPerCondition = 5;

std::span<const graph::Scored> bestOf(const std::vector<graph::Scored> &scores, std::size_t count) {
  return std::span(scores).first(std::min(scores.size(), count));
}

} // namespace

void addCauses(const model::Program &program, const contracts::Contracts &contracts, options::Ranking method,
               const SearchResult &found, sequence::Suite &suite) {
  model::Graph graph = program.graph;
  search::Levers(program, search::Catalog(program, contracts, false)).mark(graph);
  graph::Ranking ranking(graph, method == options::Ranking::Causal ? method : options::Ranking::PageRank);
  for (const model::Edge &edge : found.all.observations.value_or(std::vector<model::Edge>()))
    ranking.influence().observe(edge.from, edge.to, edge.tries, edge.moves);

  std::map<VertexId, std::uint32_t> places;
  const auto placeOf = [&](VertexId id) {
    const auto [entry, isNew] = places.try_emplace(id, suite.variables.size());
    if (const model::Vertex &vertex = graph.vertices[id]; isNew)
      suite.variables.push_back({vertex.name, vertex.file, vertex.line, listSetters(graph, ranking, id)});
    return entry->second;
  };

  const std::vector<bool> covered = coveredBy(program, suite.tests);
  const auto isCovered = [&](model::GoalId goal) { return covered[model::indexOf(goal)]; };
  std::set<VertexId> all;
  std::set<VertexId> open;
  for (const model::GoalId id : program.goals.ids()) {
    const model::Goal &goal = program.goals[id];
    if (goal.kind != model::OutcomeKind::Branch || !isSet(goal.vertex) ||
        graph.vertices[goal.vertex].kind != model::VertexKind::Condition)
      continue;
    all.insert(goal.vertex);
    if (!isCovered(id) && std::ranges::any_of(goal.parents, isCovered) && open.size() < kMostOpenConditions)
      open.insert(goal.vertex);
  }

  // Without the encoder, which has a score even for a variable that no path leads from.
  for (const VertexId condition : open) {
    const std::vector<graph::Scored> causes = ranking.causesOf(condition);
    for (const graph::Scored &scored : bestOf(causes, kMostPerCondition))
      suite.causes[condition].emplace_back(placeOf(scored.vertex), scored.score);
  }

  if (method == options::Ranking::Causal)
    ranking.setEmbeddings(found.embeddings);
  std::vector<VertexId> sample;
  std::size_t count = 0;
  std::ranges::copy_if(all, std::back_inserter(sample),
                       [&](VertexId) { return count++ % (1 + all.size() / kSampledConditions) == 0; });
  const std::vector<graph::Scored> overall = ranking.causesOf(sample);
  for (const graph::Scored &scored : bestOf(overall, kMostOverall))
    suite.variables[placeOf(scored.vertex)].share = scored.score;
}

} // namespace allele::app
