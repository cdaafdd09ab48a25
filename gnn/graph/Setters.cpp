#include "gnn/graph/Setters.h"

#include <algorithm>

namespace allele::graph {

std::vector<std::string> listSetters(const model::Graph &graph, Ranking &ranking, model::VertexId variable) {
  constexpr std::size_t kMostSetters = 3;
  std::vector<std::string> setters;
  for (const Scored &scored : ranking.leversOf(variable)) {
    const model::Vertex &lever = graph.vertices[scored.vertex];
    const std::string setter = lever.isState() ? lever.name + " =" : lever.name;
    // "open(flags)" says all that "open" does.
    if (setters.size() < kMostSetters && std::ranges::none_of(setters, [&](const std::string &other) {
          return other == setter || other.starts_with(setter + '(');
        }))
      setters.push_back(setter);
  }
  return setters;
}

} // namespace allele::graph
