// Follows the dependency graph backwards, from an effect to its causes.
#pragma once

#include "runtime/model/Graph.h"

#include <span>
#include <vector>

namespace allele::graph {

struct Scored {
  model::VertexId vertex = model::kNo<model::VertexId>;
  float score = 0;
};

/// The highest first. Ties go to the lower vertex, so the order repeats.
void sortByScore(std::vector<Scored> &scores);

class Influence {
public:
  explicit Influence(const model::Graph &graph);

  /// Counts changes to `cause` that were made while the distance of `goal` was watched.
  void observe(model::VertexId cause, model::VertexId goal, std::uint32_t tries, std::uint32_t moves);
  bool hasObserved(model::VertexId cause, model::VertexId goal) const;
  /// Observed edges.
  std::span<const model::Edge> observationsOf(model::VertexId goal) const;
  std::vector<model::Edge> observations() const;

  /// The backward slice (Weiser, 1981), nearest first. Its far end is left out if it has thousands of
  /// vertices.
  std::vector<model::VertexId> slice(model::VertexId effect) const;
  /// Personalised PageRank, by Andersen, Chung and Lang's pushes (2006): the time depends on the precision,
  /// not on the size of the graph. Leaves out what scores next to nothing.
  std::vector<Scored> pageRank(model::VertexId effect);

private:
  struct Arc {
    model::VertexId cause;
    float weight;
    bool isDependence; // of data or control, as opposed to the way in which the code is laid out
  };

  template <class Visitor>
  void forEachArc(model::VertexId effect, Visitor visit) const;

  model::Table<model::VertexId, std::vector<Arc>> arcs_;
  model::Table<model::VertexId, std::vector<model::Edge>> observed_;
  // Zeroes between calls.
  model::Table<model::VertexId, float> residues_;
  model::Table<model::VertexId, float> scores_;
};

} // namespace allele::graph
