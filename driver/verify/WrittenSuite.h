// A suite's folder as its report.json describes it, and the corrections that verifying makes to it.
#pragma once

#include "driver/verify/Blame.h"
#include "driver/verify/Coverage.h"
#include "runtime/writer/OutputFolder.h"

#include <nlohmann/json.hpp>

namespace allele::verify {

/// Every change is saved at once, so the files, the report and the manifest agree whenever the work stops.
class WrittenSuite {
public:
  explicit WrittenSuite(const std::filesystem::path &root);

  const nlohmann::ordered_json &report() const { return report_; }
  std::vector<TestPlace> tests() const;
  /// The names of the tests in each program that has any.
  std::map<std::string, Names> programs() const;
  /// Either those that need MemorySanitizer, or the rest.
  Names reproducers(bool areOfReads) const;

  /// Sets fields of the report.
  void record(const nlohmann::ordered_json &fields);
  void dropTests(const Blame &blame);
  /// By the name of each one's reproducer.
  void dropFaults(const Blame &blame);
  /// In the report and its details. What the search believed stays, as "predicted".
  void setCoverage(const std::map<std::filesystem::path, Coverage> &measured);

private:
  void cutTest(const nlohmann::ordered_json &test);
  void cutFault(const nlohmann::ordered_json &fault);
  void recountFurtherCriteria(const nlohmann::ordered_json &details);
  void save();

  std::filesystem::path root_;
  writer::OutputFolder folder_;
  nlohmann::ordered_json report_;
};

} // namespace allele::verify
