// Compiles units as they are and as they were, and says which definitions differ.
#pragma once

#include "driver/change/History.h"
#include "driver/change/Outline.h"
#include "driver/project/Cache.h"
#include "driver/project/Subject.h"

#include <functional>

namespace allele::change {

class Comparison {
public:
  /// `work` is a folder for all that is written.
  Comparison(std::vector<project::Source> units, const std::filesystem::path &work, unsigned jobs);

  /// Adds what differs between that version and the working tree.
  void addVersion(const Overlay &overlay);

  /// Added, removed or altered, in any unit. A static one goes by its name alone.
  const Symbols &changed() const { return changed_; }
  /// Units that do not compile in some version. All that they define in the others has changed.
  const std::set<std::filesystem::path> &failures() const { return failures_; }
  /// What the units that `takes` define now.
  Outline outline(const std::function<bool(const project::Source &)> &takes) const;

private:
  /// Each unit's bitcode, which has one name for equal texts; empty if it does not compile.
  std::vector<std::filesystem::path> compile(const Overlay &overlay);

  std::vector<project::Source> units_;
  std::filesystem::path work_;
  unsigned jobs_;
  project::Cache cache_{work_};
  std::vector<std::filesystem::path> now_;
  Symbols changed_;
  std::set<std::filesystem::path> failures_;
};

/// Those symbols and, again and again, what uses one of them for which `passesOn` holds.
Symbols withUsers(const Outline &outline, Symbols symbols,
                  const std::function<bool(const std::string &)> &passesOn);

} // namespace allele::change
