// Path conditions, as a tree: a path is its parent and one more condition. Where paths meet again, the
// conditions that parted them drop out, so code is guarded only by what it is control dependent on.
#pragma once

#include "driver/solve/Terms.h"

#include <deque>
#include <optional>

namespace allele::solve {

struct Path {
  const Path *parent = nullptr;
  Term condition;
  std::uint32_t depth = 0;
  std::uint32_t line = 0; // where the condition is, or 0
  /// The paths of one fork exclude each other, and `ways` of them make up their parent.
  std::uint32_t fork = 0;
  std::uint32_t ways = 0;
  std::vector<const Path *> members; // if it is their union
  mutable std::optional<Term> whole; // all its conditions, once that has been needed
};

class Paths {
public:
  explicit Paths(Terms &terms)
      : terms_(terms), root_(&paths_.emplace_back(Path{.condition = Term::truth(true)})) {}

  const Path *root() const { return root_; }
  /// One for each of the conditions, of which exactly one must hold; null for those that are false.
  llvm::SmallVector<const Path *, 2> fork(const Path *path, llvm::ArrayRef<Term> conditions,
                                          std::uint32_t line);
  /// The paths must exclude each other.
  const Path *join(std::vector<const Path *> paths);
  static const Path *commonPart(const Path *first, const Path *second);
  /// Whether control has been on `path`, given that it is on `known`.
  Term given(const Path *path, const Path *known);

private:
  const Term &wholeOf(const Path *path);

  Terms &terms_;
  std::deque<Path> paths_;
  const Path *root_;
  std::uint32_t forks_ = 0;
};

} // namespace allele::solve
