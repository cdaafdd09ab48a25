// All that the settings file and the command line say.
#pragma once

#include "driver/report/Gates.h"
#include "runtime/options/Options.h"

namespace allele::cli {

struct RankOptions {
  // Where to keep the graph, if anywhere.
  std::string graph;
  std::string dot;
  std::string svg;
  std::string around; // the variable whose neighbourhood is all that is drawn
  unsigned top = 20;
};

struct CheckOptions {
  std::filesystem::path out = "allele-check";
  std::vector<std::filesystem::path> logs; // in SARIF
};

/// Which tests `mutate` and `locate` run, if not the generated suite's, and what they give.
struct AssessOptions {
  std::vector<std::filesystem::path> programs; // GoogleTest's
  std::vector<std::string> commands;
  std::vector<std::filesystem::path> writable;
  std::filesystem::path report;
  std::string fault;
  unsigned top = 10;
  double leastPercent = 0;

  bool hasOwnTests() const { return !programs.empty() || !commands.empty(); }
};

/// What the user tells `allele explain`: lines for hints.txt, and for rules.txt.
struct Answers {
  std::vector<std::string> values;
  std::vector<std::string> calls;
  std::vector<std::string> rules;

  bool empty() const { return values.empty() && calls.empty() && rules.empty(); }
};

struct Request {
  std::string command;
  std::vector<std::string> files;
  std::string build; // the project's build folder, if any
  std::vector<std::string> flags;
  options::Options options;
  report::Gates gates;

  // Each for one command.
  RankOptions rank;
  CheckOptions check;
  AssessOptions assess;
  std::string since; // a revision
  std::string place; // FILE:LINE
  Answers answers;
  std::vector<std::filesystem::path> suites; // to merge
  std::string topic;                         // of `config`
};

struct Place {
  std::string file;
  std::uint32_t line = 0;
};

/// Nothing unless the word is FILE:LINE.
std::optional<Place> placeIn(const std::string &word);

/// The words of `allele gen` that say what the subject is, and how it may be called.
std::vector<std::string> describingWords(const Request &request);

} // namespace allele::cli
