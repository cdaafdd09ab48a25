// What the numbers in a trace mean: the edges, lines and mutants of the code that was built for tracing.
#pragma once

#include "runtime/model/Code.h"

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

namespace allele::assess {

/// An entry, a side of a branch or a block, in whichever copy of its function.
using Edge = std::size_t;
using Place = std::pair<std::string, std::uint32_t>; // a file and a line

struct LineEdges {
  std::set<Edge> leading; // it has run if any of these has
  std::set<Edge> leaving; // the sides of its own branches
};
using Lines = std::map<Place, LineEdges>;

struct Mutant : model::Mutant {
  std::string file;
  std::uint64_t id = 0;
};

class TracedCode {
public:
  /// Says whether a file is under test, given whether it defines `main` or a GoogleTest test.
  using Scope = std::function<bool(const std::string &file, bool hasTests)>;

  /// `announcements` is what programs have appended to ALLELE_MODELS. Throws project::InputError if they were
  /// built with another version of Allele.
  TracedCode(std::string_view announcements, const Scope &scope);

  const Lines &lines() const { return lines_; }
  /// By file and place.
  const std::vector<Mutant> &mutants() const { return mutants_; }
  /// Those of the outcomes that are under test, in ascending order.
  std::vector<Edge> edgesOf(const std::vector<std::uint64_t> &outcomes) const;

private:
  void addEdges(const model::Function &function);

  std::map<std::tuple<Place, std::uint32_t, std::string, bool>, Edge> edges_;
  std::unordered_map<std::uint64_t, Edge> edgeOfOutcome_;
  Lines lines_;
  std::vector<Mutant> mutants_;
};

/// By file and place.
bool precedes(const Mutant &first, const Mutant &second);

} // namespace allele::assess
