// What `allele mutate` and `allele locate` write. See docs/mutation.md and docs/regression.md.
#pragma once

#include "driver/assess/Scoring.h"
#include "driver/assess/Suspects.h"
#include "driver/project/JsonFile.h"

namespace allele::report {

/// The lines of sources, each read once.
class Listings {
public:
  /// Empty past the end of the file.
  const std::string &line(const std::string &file, std::uint32_t number);
  /// A unified diff with no context. Throws project::InputError if the file no longer has the mutant's
  /// original.
  std::string diffOf(const assess::Mutant &mutant);

private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// In the format of mutation-testing-elements.
project::Json mutationJson(const std::vector<assess::Verdict> &verdicts,
                           const std::vector<assess::Test> &tests, Listings &listings);

/// `about` says what was run.
project::Json suspectsJson(const std::vector<assess::Suspect> &suspects, const std::string &about,
                           const std::vector<std::string> &failing);

} // namespace allele::report
