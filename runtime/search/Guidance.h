// Turns a ranking of variables into a preference for the calls that write them.
#pragma once

#include "runtime/search/CallGraph.h"
#include "runtime/search/Random.h"

#include <span>

namespace allele::search {

class Guidance {
public:
  Guidance() = default;
  /// `ranking` lists variables, the best first.
  Guidance(const model::Program &program, const CallGraph &calls, std::span<const model::VertexId> ranking);

  /// A call that writes a variable drawn by 1/rank. Unset for the share of choices that stay uniform.
  model::CallableId suggest(Random &random) const;

private:
  std::vector<std::vector<model::CallableId>> writers_;
  std::vector<double> cumulativeWeights_;
};

} // namespace allele::search
