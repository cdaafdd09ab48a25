// A unit's interface before the trial: with the source text that must compile for each part of it to stay.
#pragma once

#include "runtime/model/Interface.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace allele::thunks {

/// Text that is parsed as one, and stays or goes as one.
struct Piece {
  std::string text;
  std::string macro; // the one macro that may expand in it
  model::CallableId callable = model::kNo<model::CallableId>;
  std::optional<std::uint32_t> helper;
  /// Its failure means that one of the subject's functions goes untested, which the user should hear of.
  bool isReported = false;
  /// Why it failed its trial; empty if it did not.
  std::string error;
};

struct Plan {
  model::Interface interface;
  std::vector<Piece> pieces; // in the order in which to parse them
};

std::string encode(const Plan &plan);
Plan decodePlan(std::string_view bytes);

struct Survivors {
  model::Interface interface;
  /// For each of its callables, the identifier that it had in the plan, which names its thunk.
  std::vector<model::CallableId> planned;
};

/// Leaves out what failed, and what cannot be used without it.
Survivors survivorsOf(Plan plan);

} // namespace allele::thunks
