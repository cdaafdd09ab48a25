// The check for uninitialised reads, on the lines where an analyser suspects one.
//
// Fresh memory holds a fill that differs between worlds. A load is uninitialised if it gives the fill in
// three of them, at the same point of the run: no value of the test's or the subject's own follows the fill
// about.
#pragma once

#include "runtime/model/Program.h"

#include <functional>

namespace allele::exec {

/// There is one per process.
class Reads {
public:
  explicit Reads(const model::Program &program);
  ~Reads();
  Reads(const Reads &) = delete;
  Reads &operator=(const Reads &) = delete;

  /// Whether a load has given the fill since the last examination.
  bool hasSuspects() const { return !seen_.empty(); }
  /// Has the test run in the other worlds, and last in this one, where it fails at a read that all share.
  void examine(std::uint32_t variation, const std::function<void(std::uint32_t)> &run);

  /// Hears of each load that gives the fill.
  bool failsAt(std::uint32_t line, const void *code);

private:
  /// The load, and the fuel that was left.
  using Moment = std::pair<const void *, std::int64_t>;

  std::vector<std::uint32_t> lines_;
  std::vector<Moment> seen_;
  std::optional<std::vector<Moment>> suspects_; // during an examination
  bool isLastRun_ = false;
};

} // namespace allele::exec
