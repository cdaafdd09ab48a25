// Keeps the corpus: what earlier runs stored, what this one finds, and what has become of the suite's tests.
#pragma once

#include "runtime/app/Worker.h"
#include "runtime/corpus/Codec.h"
#include "runtime/options/Options.h"

#include <unordered_set>

namespace allele::app {

class Keeper {
public:
  /// Reads the suite's own corpus and those to import. Throws std::runtime_error, naming the file and the
  /// cause, if one is damaged. Unless it `ownsFolder`, it neither reads the first nor writes it.
  Keeper(const model::Program &program, std::span<const contracts::Rule> userRules,
         const options::BinaryOptions &options, bool ownsFolder);

  /// Those that have come from elsewhere since the last time of asking, and fit the program.
  std::vector<sequence::Test> takeArrivals() { return std::exchange(arrivals_, {}); }
  /// The earlier suite's tests that fit, with their names.
  std::vector<sequence::ObservedTest> named() const;

  /// False if the corpus has it already.
  bool add(const sequence::Test &test);
  std::string entryOf(const sequence::Test &test) const { return codec_.encode(test).json; }
  /// Takes another rank's entry. Nothing if the corpus has it already, or if it does not fit.
  std::optional<sequence::Test> receive(const std::string &entry);

  /// A failure to save is reported once, and leaves the file as it was.
  void save();
  /// The same, if enough time has passed for saving to cost next to nothing.
  void saveIfDue();

  /// `failures` says, by name, why a test that fits is not in the suite. What has not changed is left out.
  std::vector<sequence::Change> findChanges(const sequence::Suite &suite,
                                            const std::map<std::string, std::string> &failures) const;
  /// The corpus that goes with a suite whose tests have their names.
  std::string corpusOf(const sequence::Suite &suite) const;

private:
  void read(const std::filesystem::path &path, bool isOwn);

  corpus::Codec codec_;
  std::filesystem::path path_; // empty if it saves nothing
  std::vector<corpus::Entry> entries_;
  std::vector<std::pair<corpus::Entry, corpus::StoredTest>> named_;
  std::unordered_set<std::string> known_;
  std::vector<sequence::Test> arrivals_;
  std::size_t savedCount_ = 0;
  Clock::time_point nextSave_;
  bool hasWarned_ = false;
};

} // namespace allele::app
