// Ties the graph's vertices to what a test can do about them.
#pragma once

#include "runtime/search/Catalog.h"
#include "runtime/sequence/Test.h"

#include <map>

namespace allele::search {

/// A call, one of its arguments, or a field of a struct that a test fills in.
struct Lever {
  model::CallableId callable = model::kNo<model::CallableId>;
  model::TypeId record = model::kNo<model::TypeId>; // set if `callable` is not
  std::optional<std::uint32_t> operand;

  /// Of a Call or an Aggregate.
  static Lever of(const sequence::Node &holder, std::optional<std::uint32_t> operand);
  auto operator<=>(const Lever &) const = default;
};

class Levers {
public:
  Levers(const model::Program &program, const Catalog &catalog);

  const std::vector<Lever> &at(model::VertexId vertex) const { return byVertex_[vertex]; }
  /// Unset if the graph has none for it.
  model::VertexId vertexOf(const Lever &lever) const;
  /// Sets Vertex::isLever, in the program's graph or a copy of it.
  void mark(model::Graph &graph) const;

private:
  void add(model::VertexId vertex, const Lever &lever);
  void addFunction(model::CallableId id, std::span<const model::VertexId> parameters);

  const model::Program &program_;
  model::Table<model::VertexId, std::vector<Lever>> byVertex_;
  std::map<Lever, model::VertexId> vertices_;
};

} // namespace allele::search
