#include "runtime/app/Keeper.h"

#include "runtime/os/Files.h"
#include "runtime/writer/OutputFolder.h"

#include <iostream>
#include <set>

namespace allele::app {

using namespace std::chrono_literals;

Keeper::Keeper(const model::Program &program, std::span<const contracts::Rule> userRules,
               const options::BinaryOptions &options, bool ownsFolder)
    : codec_(program, userRules), path_(ownsFolder ? options.out / corpus::kFileName : "") {
  if (std::filesystem::exists(path_) && !options.fresh)
    read(path_, true);
  // Even --fresh replaces only what is known to be Allele's.
  else if (std::filesystem::exists(path_) && !writer::OutputFolder(options.out).hasManifest())
    corpus::readCorpus(path_);
  savedCount_ = entries_.size();
  for (const std::filesystem::path &path : options.imports)
    read(path, false);
}

void Keeper::read(const std::filesystem::path &path, bool isOwn) {
  std::size_t number = 0;
  for (const corpus::Entry &entry : corpus::readCorpus(path)) {
    ++number;
    corpus::StoredTest stored;
    try {
      stored = codec_.decode(entry);
    } catch (const std::invalid_argument &error) {
      corpus::refuseCorpus(path, "is damaged in test " + std::to_string(number) + ": " + error.what());
    }
    if (isOwn)
      entries_.push_back(entry);
    if (const corpus::Entry bare =
            stored.misfit.empty() ? codec_.encode(stored.observed.test) : corpus::Entry();
        stored.misfit.empty() && known_.insert(bare.json).second) {
      arrivals_.push_back(stored.observed.test);
      if (!isOwn)
        entries_.push_back(bare);
    }
    if (isOwn && !entry.name.empty())
      named_.emplace_back(entry, std::move(stored));
  }
}

std::vector<sequence::ObservedTest> Keeper::named() const {
  std::vector<sequence::ObservedTest> tests;
  std::set<std::string> names;
  // A test that has taken a dormant one's name comes before it.
  for (const auto &[entry, stored] : named_)
    if (stored.misfit.empty() && names.insert(entry.name).second)
      tests.push_back(stored.observed);
  return tests;
}

bool Keeper::add(const sequence::Test &test) {
  const corpus::Entry entry = codec_.encode(test);
  const bool isNew = known_.insert(entry.json).second;
  if (isNew)
    entries_.push_back(entry);
  return isNew;
}

std::optional<sequence::Test> Keeper::receive(const std::string &entry) {
  const corpus::StoredTest stored = codec_.decode({"", entry});
  if (!stored.misfit.empty() || !add(stored.observed.test))
    return std::nullopt;
  return arrivals_.emplace_back(stored.observed.test);
}

void Keeper::save() {
  if (path_.empty() || savedCount_ == entries_.size())
    return;
  const Clock::time_point start = Clock::now();
  try {
    os::writeFile(path_, corpus::printCorpus(entries_));
    savedCount_ = entries_.size();
  } catch (const std::system_error &error) {
    if (!std::exchange(hasWarned_, true))
      std::cerr << "allele: warning: " << error.what() << ". The search goes on, and will try again\n";
  }
  constexpr int kShareOfTime = 100;
  nextSave_ = Clock::now() + std::max<Clock::duration>(250ms, kShareOfTime * (Clock::now() - start));
}

void Keeper::saveIfDue() {
  if (Clock::now() >= nextSave_)
    save();
}

std::vector<sequence::Change> Keeper::findChanges(const sequence::Suite &suite,
                                                  const std::map<std::string, std::string> &failures) const {
  std::map<std::string, const sequence::ObservedTest *> kept;
  for (const sequence::ObservedTest &test : suite.tests)
    kept.emplace(test.name, &test);
  std::vector<sequence::Change> changes;
  for (const auto &[entry, stored] : named_) {
    sequence::Change change{.test = entry.name, .file = stored.observed.file};
    if (stored.isDormant)
      continue;
    if (!stored.misfit.empty())
      change.removal = stored.misfit;
    else if (const auto failure = failures.find(entry.name); failure != failures.end())
      change.removal = failure->second;
    else if (kept.contains(entry.name) && corpus::behaviourOf(*kept[entry.name]) == stored.behaviour)
      continue;
    changes.push_back(std::move(change));
  }
  return changes;
}

std::string Keeper::corpusOf(const sequence::Suite &suite) const {
  std::map<std::string, const sequence::ObservedTest *> byName;
  for (const sequence::ObservedTest &test : suite.tests)
    byName.emplace(test.name, &test);
  std::vector<corpus::Entry> entries;
  entries.reserve(suite.tests.size());
  for (const sequence::ObservedTest &test : suite.tests)
    entries.push_back(codec_.encode(test));
  // A test that has left the suite comes back when the code that it needs does.
  for (const auto &[entry, stored] : named_)
    if (const auto now = byName.find(entry.name);
        now == byName.end() || !stored.misfit.empty() ||
        codec_.encode(now->second->test).json != codec_.encode(stored.observed.test).json)
      entries.push_back(corpus::asDormant(entry));
  for (const auto *problems : {&suite.faults, &suite.misuses})
    for (const sequence::Problem &problem : *problems)
      entries.push_back(codec_.encode(problem.reproducer.test));
  return corpus::printCorpus(entries);
}

} // namespace allele::app
