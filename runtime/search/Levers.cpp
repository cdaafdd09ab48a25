#include "runtime/search/Levers.h"

#include <algorithm>
#include <unordered_map>

namespace allele::search {
namespace {

using model::CallableId;
using model::CallableKind;
using model::isSet;
using model::kNo;
using model::VertexId;
using model::VertexKind;

/// The front end lists types and the pass lists vertices, and all that they share of a variable is its name.
class Variables {
public:
  explicit Variables(const model::Graph &graph) : graph_(graph) {
    for (const VertexId id : graph.vertices.ids())
      if (const std::string_view name = graph.vertices[id].name; graph.vertices[id].isState())
        byName_[graph.vertices[id].kind == VertexKind::Field ? name.substr(name.rfind(':') + 1) : name]
            .push_back(id);
  }

  VertexId field(const model::Type &owner, std::string_view name) {
    return best(name, [&](const model::Vertex &vertex) -> std::size_t {
      if (vertex.kind != VertexKind::Field)
        return 0;
      const std::string_view scope = std::string_view(vertex.name).substr(0, vertex.name.rfind("::"));
      return (vertex.file == owner.definedIn) +
             (owner.key.find(scope) != std::string::npos ? 2 * scope.size() : 0);
    });
  }

  VertexId global(const model::Callable &setter) {
    return best(setter.name, [&](const model::Vertex &vertex) -> std::size_t {
      return vertex.kind == VertexKind::Global ? 1 + (vertex.file == setter.file) : 0;
    });
  }

private:
  template <class Rating>
  VertexId best(std::string_view name, Rating rate) {
    const std::vector<VertexId> &named = byName_[name];
    const auto found =
        std::ranges::max_element(named, {}, [&](VertexId id) { return rate(graph_.vertices[id]); });
    return found == named.end() || rate(graph_.vertices[*found]) == 0 ? kNo<VertexId> : *found;
  }

  const model::Graph &graph_;
  std::unordered_map<std::string_view, std::vector<VertexId>> byName_;
};

} // namespace

Lever Lever::of(const sequence::Node &holder, std::optional<std::uint32_t> operand) {
  return holder.kind == sequence::NodeKind::Call ? Lever{.callable = holder.callable, .operand = operand}
                                                 : Lever{.record = holder.type, .operand = operand};
}

Levers::Levers(const model::Program &program, const Catalog &catalog) : program_(program) {
  const model::Graph &graph = program.graph;
  byVertex_.rows.resize(graph.vertices.size());
  std::unordered_map<VertexId, std::vector<VertexId>> parameters;
  for (const model::Edge &edge : graph.edges)
    if (edge.kind == model::EdgeKind::Declares && graph.vertices[edge.to].kind == VertexKind::Parameter)
      parameters[edge.from].push_back(edge.to);

  Variables variables(graph);
  for (const CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    if (!catalog.isUsable(id))
      continue;
    if (isSet(callable.function))
      addFunction(id, parameters[program.functions[callable.function].vertex]);
    else if (callable.kind == CallableKind::GlobalSetter)
      add(variables.global(callable), {.callable = id, .operand = 0});
    for (std::uint32_t index = 1;
         callable.kind == CallableKind::FieldSetter && index < callable.parameters.size(); ++index)
      add(variables.field(program.types[callable.parameters[0].type],
                          index == 1 ? callable.name : callable.parameters[index].name),
          {.callable = id, .operand = index});
  }
  for (const model::TypeId id : program.types.ids())
    for (std::uint32_t index = 0; catalog.isFillable(id) && index < program.types[id].fields.size(); ++index)
      add(variables.field(program.types[id], program.types[id].fields[index].name),
          {.record = id, .operand = index});
}

void Levers::addFunction(CallableId id, std::span<const VertexId> parameters) {
  const model::LinkedCallable &callable = program_.callables[id];
  const bool isConstructor = callable.kind == CallableKind::Constructor;
  // A test has called one such already, to have the object at all.
  if (isConstructor && callable.parameters.empty())
    return;
  add(program_.functions[callable.function].vertex, {.callable = id});
  // A macro may pass more than it takes, and then only the names tell which is which.
  const bool isInOrder = parameters.size() == callable.parameters.size() + isConstructor;
  for (std::uint32_t index = callable.kind == CallableKind::Method; index < callable.parameters.size();
       ++index)
    for (std::size_t place = 0; place < parameters.size(); ++place)
      if (isInOrder ? place == index + isConstructor
                    : program_.graph.vertices[parameters[place]].name.ends_with(
                          '(' + callable.parameters[index].name + ')'))
        add(parameters[place], {.callable = id, .operand = index});
}

void Levers::add(VertexId vertex, const Lever &lever) {
  if (!isSet(vertex))
    return;
  byVertex_[vertex].push_back(lever);
  vertices_.emplace(lever, vertex);
}

VertexId Levers::vertexOf(const Lever &lever) const {
  const auto found = vertices_.find(lever);
  return found == vertices_.end() ? kNo<VertexId> : found->second;
}

void Levers::mark(model::Graph &graph) const {
  for (const VertexId id : graph.vertices.ids())
    graph.vertices[id].isLever = !byVertex_[id].empty();
}

} // namespace allele::search
