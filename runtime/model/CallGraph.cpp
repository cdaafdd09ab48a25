#include "runtime/model/CallGraph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace allele::model {

CallGraph::CallGraph(const Program &program) {
  callees_.rows.resize(program.functions.size());
  callers_.rows.resize(program.functions.size());
  callables_.rows.resize(program.functions.size());

  Table<VertexId, FunctionId> functions{std::vector(program.graph.vertices.size(), kNo<FunctionId>)};
  for (const FunctionId id : program.functions.ids())
    if (isSet(program.functions[id].vertex) && program.functions[id].isEmitted)
      functions[program.functions[id].vertex] = id;
  setters_.rows.resize(program.functions.size());
  std::unordered_map<std::string_view, std::vector<CallableId>> settersByName;
  for (const CallableId id : program.callables.ids())
    if (program.callables[id].kind == CallableKind::GlobalSetter)
      settersByName[program.callables[id].name].push_back(id);
  Table<VertexId, std::vector<VertexId>> called;
  std::vector<FunctionId> usersOfGlobals;
  called.rows.resize(functions.size());
  for (const Edge &edge : program.graph.edges) {
    const FunctionId from = functions[edge.from];
    if (const Vertex &variable = program.graph.vertices[edge.to];
        isSet(from) && edge.kind == EdgeKind::Accesses && variable.kind == VertexKind::Global) {
      std::ranges::copy(settersByName[variable.name], std::back_inserter(setters_[from]));
      usersOfGlobals.push_back(from);
    }
    if (edge.kind == EdgeKind::Calls)
      called[edge.from].push_back(edge.to);
  }
  const auto link = [&](FunctionId from, VertexId to) {
    if (isSet(functions[to])) {
      callees_[from].push_back(functions[to]);
      callers_[functions[to]].push_back(from);
    }
    return isSet(functions[to]);
  };
  // A pure virtual method has no code, and leads on to those that override it.
  for (const VertexId from : functions.ids())
    for (const VertexId to : called[from])
      if (isSet(functions[from]) && !link(functions[from], to))
        for (const VertexId overrider : called[to])
          link(functions[from], overrider);
  for (const CallableId id : program.callables.ids())
    if (isSet(program.callables[id].function) && program.callables[id].access != Access::None)
      callables_[program.callables[id].function].push_back(id);
  findStateless(program, std::move(usersOfGlobals));
}

void CallGraph::findStateless(const Program &program, std::vector<FunctionId> users) {
  const std::vector<FunctionId> callers = reach(callers_, std::move(users), SIZE_MAX);
  const std::unordered_set<FunctionId> stateful(callers.begin(), callers.end());
  const auto isNumber = [&](const Slot &slot) {
    return isScalar(program.types[slot.type].kind) && slot.reference == Reference::None;
  };
  for (const LinkedCallable &callable : program.callables)
    isStateless_.push_back(isSet(callable.function) && !stateful.contains(callable.function) &&
                           isNumber(callable.result) && std::ranges::all_of(callable.parameters, isNumber));
}

std::vector<FunctionId> CallGraph::reach(const Edges &edges, std::vector<FunctionId> starts,
                                         std::size_t limit) {
  std::vector<FunctionId> order = std::move(starts);
  std::unordered_set<FunctionId> seen(order.begin(), order.end());
  for (std::size_t next = 0; next < order.size(); ++next)
    for (const FunctionId neighbour : edges[order[next]])
      if (order.size() < limit && seen.insert(neighbour).second)
        order.push_back(neighbour);
  return order;
}

std::vector<FunctionId> CallGraph::calleesOf(FunctionId function, std::size_t limit) const {
  return reach(callees_, {function}, limit);
}

std::vector<CallableId> CallGraph::entryPointsOf(FunctionId function, std::size_t limit) const {
  constexpr std::size_t kMostCallers = 256;
  std::vector<CallableId> entryPoints;
  for (const FunctionId caller : reach(callers_, {function}, kMostCallers))
    for (const CallableId callable : callables_[caller])
      if (entryPoints.size() < limit)
        entryPoints.push_back(callable);
  return entryPoints;
}

} // namespace allele::model
