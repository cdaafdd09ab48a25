// corpus.json: the tests of a suite and of an unfinished search, in a form that outlasts the build.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace allele::corpus {

constexpr const char *kFileName = "corpus.json";

struct Entry {
  std::string name; // "Suite.Name"; empty unless a suite has had it
  std::string json; // on one line
};

/// Throws std::runtime_error, naming the file and the cause, if it is not a whole corpus.
std::vector<Entry> readCorpus(const std::filesystem::path &path);
std::string printCorpus(std::span<const Entry> entries);

/// For a test in the file that is not what Allele writes.
[[noreturn]] void refuseCorpus(const std::filesystem::path &path, const std::string &cause);

} // namespace allele::corpus
