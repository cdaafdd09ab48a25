// Says why the goals of a line are open.
#pragma once

#include "driver/report/Results.h"

#include <set>

namespace allele::report {

class Explainer {
public:
  explicit Explainer(const Results &results);

  /// Of one of the details' files. Nothing if the line has no code.
  std::optional<std::string> explain(std::size_t file, std::uint32_t line) const;
  /// The lines where the suite stops short: they run, or start a function, and have an open goal.
  std::set<std::uint32_t> frontierOf(std::size_t file) const;

private:
  struct Line {
    const Json *counted = nullptr; // its entry in the details, if llvm-cov counts it
    std::vector<std::size_t> openGoals;
    std::vector<std::size_t> furtherGoals; // the open ones beyond branches
    std::vector<const Json *> decisions;
  };

  bool isInReach(std::size_t goal) const;
  std::size_t findBlocker(std::size_t goal) const;
  std::string headingOf(std::size_t goal) const;
  std::string explainGoal(std::size_t goal) const;
  std::string explainEntry(const Json &goal) const;
  std::string explainClosest(std::size_t goal) const;
  std::string explainCauses(const Json &goal) const;
  std::string explainDecision(const Json &decision, const std::string &place) const;
  std::string explainFurther(const std::vector<std::size_t> &goals, const std::string &place) const;
  std::string shortestOf(const Json &tests) const;

  const Results &results_;
  std::vector<std::map<std::uint32_t, Line>> files_;
  std::multimap<std::size_t, std::size_t> callers_;
  std::map<std::pair<std::string, std::string>, std::string> skipReasons_; // by file and name
};

} // namespace allele::report
