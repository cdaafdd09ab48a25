// A suite's report.json and its details, as the commands that read a suite see them.
#pragma once

#include "driver/project/JsonFile.h"

#include <filesystem>
#include <span>

namespace allele::report {

using project::Json;

/// Throws project::InputError, naming the file and the cause, if it is missing, damaged or of another
/// version.
Json readReport(const std::filesystem::path &suite);

class Results {
public:
  /// Throws as readReport does.
  explicit Results(const std::filesystem::path &suite);

  const std::filesystem::path &folder() const { return folder_; }
  const Json &report() const { return report_; }
  /// Each goal and line has its "hits": llvm-cov's count, or else the number of its tests. A goal's "tests"
  /// are places in the report's list.
  const Json &details() const { return details_; }

  const Json &goal(const Json &place) const { return at("goals", place); }
  const Json &function(const Json &place) const { return at("functions", place); }
  const Json &file(const Json &place) const { return at("files", place); }
  const Json &at(const char *list, const Json &place) const {
    return details_.at(list).at(place.get<std::size_t>());
  }
  bool isCovered(const Json &place) const { return goal(place).at("hits") != 0; }
  /// Places of goals, in order.
  std::span<const std::size_t> goalsOfFile(std::size_t file) const { return goalsOfFile_.at(file); }
  /// The other side of a branch outcome; itself if that is constant.
  const Json &oppositeOf(std::size_t goal) const { return details_.at("goals").at(opposites_.at(goal)); }

private:
  void countHits();

  std::filesystem::path folder_;
  Json report_;
  Json details_;
  std::vector<std::vector<std::size_t>> goalsOfFile_;
  std::vector<std::size_t> opposites_;
};

/// For a Json::exception that was thrown while the results of `suite` were used.
[[noreturn]] void refuseResults(const std::filesystem::path &suite, const std::exception &error);

} // namespace allele::report
