// Some goals are not known before a test shows them: a path that is independent of those found so far, or a
// transition. The program has slots for them, and each process binds those as it meets the goals. So a slot
// means nothing to another process, which must be given the test instead.
#pragma once

#include "runtime/sequence/Suite.h"

namespace allele::sequence {

/// What a slot has come to stand for.
struct Binding {
  model::GoalId slot = model::kNo<model::GoalId>;
  model::FunctionId function = model::kNo<model::FunctionId>;
  std::uint32_t line = 0;
  std::string text;
  std::string title; // as Outcome::region
};

/// A transition that the code makes and the user's machine does not have, or the other way round.
struct Deviation {
  std::string kind;
  std::string description;
  /// A test that covers this goal ends in the call, made in the state.
  model::GoalId shownBy = model::kNo<model::GoalId>;
  model::TypeId type = model::kNo<model::TypeId>;
  StateCheck check; // without its object
};

/// A path that no test has taken, and which would be independent.
struct PathAim {
  std::vector<model::GoalId> arcs; // empty if none was found
  /// The slot of the path that it starts like.
  model::GoalId base = model::kNo<model::GoalId>;
};

class Binder {
public:
  virtual ~Binder() = default;

  /// The latest run must have news. Gives its first a slot, which later runs cover.
  virtual void bind() = 0;
  /// From now on, each run says how far along that path it has come. `seed` chooses among the paths.
  virtual PathAim aimAtPath(model::FunctionId function, std::uint64_t seed) = 0;

  virtual std::vector<Binding> bindings() const = 0;
  virtual std::vector<Machine> machines() const = 0;
  /// `covered` is by GoalId.
  virtual std::vector<Deviation> findDeviations(const std::vector<bool> &covered) const = 0;
};

/// Makes the program's slots what they have come to stand for. An unused slot for a transition is no goal.
void applyBindings(model::Program &program, const std::vector<Binding> &bindings);

} // namespace allele::sequence
