// Values for function pointers and std::function: the subject's own functions, and scripted ones.
#pragma once

#include "passes/thunks/Draft.h"

#include <set>
#include <string>
#include <vector>

namespace allele::thunks {

/// The function or record whose parameter or field wants a value.
struct Use {
  std::string name;
  std::vector<std::string> declaredIn;
};

class Callbacks {
public:
  explicit Callbacks(Draft &draft) : draft_(draft) {}

  void serve(const model::Slot &slot, const Use &use);

private:
  Draft &draft_;
  std::set<std::string> served_;
};

} // namespace allele::thunks
