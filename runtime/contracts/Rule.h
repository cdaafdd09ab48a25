// One fact about how the subject may be called.
#pragma once

#include "runtime/model/Program.h"

#include <cstdint>
#include <string>
#include <vector>

namespace allele::contracts {

enum class RuleKind : std::uint8_t {
  // About a parameter or a field.
  NonNull,
  CountedBy,      // the operand `value` holds its number of elements
  IndexedBy,      // the operand `value` is less than its number of elements
  EndOf,          // it points just past the operand `value`
  MinElements,    //
  NullTerminated, // an array of pointers, whose last is null and is not counted
  AtLeast,
  AtMost,
  Path,
  Descriptor,
  Initializes, // the call prepares this struct for use
  Plain,       // cancels every rule about it that is not the user's
  // About a callable.
  ReleasedBy, // `value` is the callable that frees what it allocates for its caller
  Skip,
  // About a struct.
  Handle, // only the subject makes one
  Data,   // a test may fill its fields as it likes
};

/// From the weakest to the strongest.
enum class Origin : std::uint8_t { Name, Trial, Declaration, User };

struct Rule {
  RuleKind kind = RuleKind::NonNull;
  Origin origin = Origin::Name;
  /// Exactly one of these is set.
  model::CallableId callable = model::kNo<model::CallableId>;
  model::TypeId type = model::kNo<model::TypeId>;
  std::uint32_t operand = 0;
  std::int64_t value = 0;

  bool operator==(const Rule &) const = default;
};

/// What declarations and names say, before anything has run.
std::vector<Rule> inferRules(const model::Program &program);

} // namespace allele::contracts
