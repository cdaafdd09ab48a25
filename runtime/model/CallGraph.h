#pragma once

#include "runtime/model/Program.h"

#include <vector>

namespace allele::model {

/// Who calls whom among the subject's functions.
class CallGraph {
public:
  explicit CallGraph(const Program &program);

  const std::vector<FunctionId> &calledBy(FunctionId function) const { return callees_[function]; }
  /// The function and what it calls, directly or not, nearest first; `limit` of them at most.
  std::vector<FunctionId> calleesOf(FunctionId function, std::size_t limit) const;
  /// The subject's callables that run the function, directly or not, nearest first.
  std::vector<CallableId> entryPointsOf(FunctionId function, std::size_t limit) const;
  /// The setters of the globals that the function itself uses.
  const std::vector<CallableId> &settersFor(FunctionId function) const { return setters_[function]; }
  /// Whether it takes and gives only numbers, and uses no global: no other call can then change what it does.
  bool isStateless(CallableId callable) const { return isStateless_[model::indexOf(callable)]; }

private:
  using Edges = Table<FunctionId, std::vector<FunctionId>>;

  static std::vector<FunctionId> reach(const Edges &edges, std::vector<FunctionId> starts, std::size_t limit);

  void findStateless(const Program &program, std::vector<FunctionId> users);

  std::vector<bool> isStateless_;
  Edges callees_;
  Edges callers_;
  Table<FunctionId, std::vector<CallableId>> callables_;
  Table<FunctionId, std::vector<CallableId>> setters_;
};

} // namespace allele::model
