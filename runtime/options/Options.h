// The options that `allele gen` and an instrumented binary share.
#pragma once

#include "runtime/options/Choices.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace allele::options {

enum ExitStatus : std::uint8_t { Done = 0, GateFailed = 1, BadInput = 2, Broken = 3 };

struct Options {
  std::optional<double> seconds;
  std::optional<std::uint64_t> executions;
  std::uint64_t seed = 1;
  unsigned jobs = 0; // 0: every core that the process may use
  std::filesystem::path out = "allele-tests";
  std::vector<std::filesystem::path> api;
  bool apiOnly = false;
  std::vector<std::filesystem::path> excluded;
  Criteria criteria = kUsualCriteria;
  std::vector<std::filesystem::path> machines;
  Algorithm algorithm = Algorithm::DynaMosa;
  Ranking ranking = Ranking::Causal;
  std::vector<std::filesystem::path> seeds;
  std::optional<std::filesystem::path> rules; // default: rules.txt in `out`, if it is there
  Shard shard;
  bool fresh = false;
  bool noSolver = false;
  bool noSandbox = false;

  /// With `state` if a machine is given.
  Criteria allCriteria() const;

  bool operator==(const Options &) const = default;
};

/// Adds the one flag table to a command line.
void addOptions(CLI::App &command, Options &options);
/// Adds --time, --executions, --seed and --jobs alone.
void addBudgetOptions(CLI::App &command, Options &options);
/// Adds --jobs, --exclude and --no-sandbox alone, for a command that runs tests.
void addRunOptions(CLI::App &command, Options &options);
/// Adds --api and --exclude alone.
void addScopeOptions(CLI::App &command, Options &options);
/// Adds an option that takes an existing path, and may be repeated.
void addPaths(CLI::App &command, const std::string &name, std::vector<std::filesystem::path> &target,
              const std::string &help);
/// Adds --out alone, for a command that reads a suite.
void addOutOption(CLI::App &command, std::filesystem::path &out);
/// Adds --seed alone, for a command that does not search.
void addSeedOption(CLI::App &command, std::uint64_t &seed);
/// Adds --ranking alone.
void addRankingOption(CLI::App &command, Ranking &ranking);
std::string nameOf(Ranking ranking);
/// Adds an option that takes a positive whole number.
void addCountOption(CLI::App &command, const std::string &name, unsigned &count, const std::string &help);
/// The words that an option chooses between; none for any other option.
std::vector<std::string> choicesOf(const std::string &option);
/// Whether report.json can have a share for a criterion of this name.
bool isMeasured(const std::string &criterion);
/// The words that would set these options again.
std::vector<std::string> toArguments(const Options &options);

/// The command line of an instrumented binary: the shared options, and those that the driver uses on it.
struct BinaryOptions : Options {
  std::optional<std::filesystem::path> graph; // --graph FILE: write the dependency graph, and do no more
  std::vector<std::string> linkFlags;         // --link-flag=FLAG: for the suite's link line, such as -lz
  bool quiet = false;                         // --quiet: no summary; progress and errors still show
  std::vector<std::filesystem::path> imports; // --import FILE: another suite's corpus
  bool noSearch = false;                      // --no-search: only what the corpora hold
  std::optional<std::filesystem::path>
      only; // --only FILE: lines of changed files, +changed and =unchanged symbols
  std::optional<std::filesystem::path> suspicions; // --suspicions FILE: static findings to settle
};

/// Prints help or the error itself, and then gives the status to exit with.
std::optional<ExitStatus> parse(int argc, char **argv, BinaryOptions &options);
/// The same, for any command line.
std::optional<ExitStatus> parse(CLI::App &command, int argc, char **argv);

} // namespace allele::options
