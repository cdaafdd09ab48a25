#pragma once

#include "runtime/model/Program.h"

#include <vector>

namespace allele::search {

/// Who calls whom among the subject's functions.
class CallGraph {
public:
  explicit CallGraph(const model::Program &program);

  /// The function and what it calls, directly or not, nearest first; `limit` of them at most.
  std::vector<model::FunctionId> calleesOf(model::FunctionId function, std::size_t limit) const;
  /// The subject's callables that run the function, directly or not, nearest first.
  std::vector<model::CallableId> entryPointsOf(model::FunctionId function, std::size_t limit) const;
  /// The setters of the globals that the function itself uses.
  const std::vector<model::CallableId> &settersFor(model::FunctionId function) const {
    return setters_[function];
  }
  /// Whether it takes and gives only numbers, and uses no global: no other call can then change what it does.
  bool isStateless(model::CallableId callable) const { return isStateless_[model::indexOf(callable)]; }

private:
  using Edges = model::Table<model::FunctionId, std::vector<model::FunctionId>>;

  static std::vector<model::FunctionId> reach(const Edges &edges, std::vector<model::FunctionId> starts,
                                              std::size_t limit);

  void findStateless(const model::Program &program, std::vector<model::FunctionId> users);

  std::vector<bool> isStateless_;
  Edges callees_;
  Edges callers_;
  model::Table<model::FunctionId, std::vector<model::CallableId>> callables_;
  model::Table<model::FunctionId, std::vector<model::CallableId>> setters_;
};

} // namespace allele::search
