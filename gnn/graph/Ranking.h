// Which variables to change for a goal, and through what. See docs/ranking.md.
#pragma once

#include "gnn/graph/Influence.h"
#include "gnn/graph/Matrix.h"
#include "runtime/options/Choices.h"

namespace allele::graph {

class Ranking {
public:
  /// The graph must outlive this, and have its levers marked. They may change between calls.
  Ranking(const model::Graph &graph, options::Ranking method);

  options::Ranking method() const { return method_; }
  Influence &influence() { return influence_; }
  /// A row per vertex. Until they come, Causal orders the slice by PageRank, and Norm ranks nothing.
  void setEmbeddings(Matrix embeddings) { embeddings_ = std::move(embeddings); }

  /// The variables that bear on a Condition or a Method, the best first, each with its share of the changes.
  /// A method that has been seen to move the goal's distance counts as a variable.
  std::vector<Scored> causesOf(model::VertexId goal);
  /// The same, added up over several goals.
  std::vector<Scored> causesOf(std::span<const model::VertexId> goals);
  /// The Words that bear on the goal, each with its share. The published graph has none.
  std::vector<Scored> wordsOf(model::VertexId goal);
  /// The levers that set a variable, the most direct first, each with its share.
  std::vector<Scored> leversOf(model::VertexId variable);

private:
  std::vector<Scored> nearest(model::VertexId effect, bool (*isWanted)(const model::Vertex &));
  std::vector<Scored> byNorm() const;
  std::vector<Scored> bySlice(model::VertexId goal) const;
  std::vector<Scored> byPageRank(model::VertexId goal);
  void addDecoder(model::VertexId goal, std::vector<Scored> &scores) const;
  void discountFailures(model::VertexId goal, std::vector<Scored> &scores) const;
  float product(model::VertexId first, model::VertexId second) const;

  const model::Graph &graph_;
  options::Ranking method_;
  Influence influence_;
  Matrix embeddings_;
  std::vector<model::VertexId> state_; // fields and globals
};

} // namespace allele::graph
