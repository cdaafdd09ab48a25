#include "runtime/options/Options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <iostream>
#include <limits>
#include <span>
#include <string_view>

namespace allele::options {
namespace {

// Each list is in the order of its enumeration.
using Names = std::span<const std::string_view>;
constexpr std::array<std::string_view, 4> kAlgorithms = {"dynamosa", "ga", "nsa", "random"};
constexpr std::array<std::string_view, 6> kRankings = {"causal",   "untrained", "norm",
                                                       "pagerank", "slice",     "uniform"};

constexpr double kLeastSeconds = 0.001;
constexpr double kMostSeconds = 1e9;
constexpr unsigned kMostJobs = 1024;
constexpr unsigned kMostCount = 1'000'000;

std::string listed(Names names) {
  std::string list;
  for (const std::string_view name : names)
    list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

template <class Enum>
Enum named(const std::string &option, Names names, const std::string &word) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    throw CLI::ValidationError(option, "'" + word + "' is not one of " + listed(names));
  return static_cast<Enum>(found - names.begin());
}

template <class Enum>
std::string nameOf(Names names, Enum value) {
  return std::string(names[static_cast<std::size_t>(value)]);
}

template <class Number>
std::string spelled(Number number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

/// CLI11's own conversion reads "010" as 8, and "-1" as the largest unsigned number.
template <class Number, class Target>
CLI::Option *addNumber(CLI::App &command, const std::string &name, Target &target, Number least, Number most,
                       const std::string &help) {
  const auto read = [&target, name, least, most](const std::string &word) {
    Number number{};
    const char *end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, number);
    const bool isInRange = number >= least && number <= most;
    if (error != std::errc() || stop != end || !isInRange)
      throw CLI::ValidationError(name, "'" + word + "' is not a " +
                                           (std::is_integral_v<Number> ? "whole " : "") + "number from " +
                                           spelled(least) + " to " + spelled(most));
    target = number;
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("N");
}

template <class Enum>
void addChoice(CLI::App &command, const std::string &name, Enum &target, Names names,
               const std::string &help) {
  const auto read = [&target, name, names](const std::string &word) {
    target = named<Enum>(name, names, word);
  };
  const std::string text = help + ": " + listed(names) + " (default: " + nameOf(names, target) + ")";
  command.add_option_function<std::string>(name, read, text)->type_name("NAME");
}

void addCriteria(CLI::App &command, Criteria &criteria) {
  const auto read = [&criteria](const std::vector<std::string> &words) {
    criteria = {};
    for (const std::string &word : words)
      criteria.add(named<Criterion>("--criteria", kCriterionNames, word));
  };
  const std::string help =
      "What to cover, separated by commas: " + listed(kCriterionNames) + " (default: branch, mcdc, fault)";
  command.add_option_function<std::vector<std::string>>("--criteria", read, help)
      ->type_name("LIST")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void addShard(CLI::App &command, Shard &shard) {
  const auto read = [&shard](const std::string &word) {
    const char *end = word.data() + word.size();
    const char *slash = std::from_chars(word.data(), end, shard.index).ptr;
    if (slash == word.data() || *slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end ||
        word.ends_with('/') || shard.index < 1 || shard.index > shard.count)
      throw CLI::ValidationError("--shard", "'" + word + "' is not I/N, with I from 1 to N");
    --shard.index;
  };
  command
      .add_option_function<std::string>("--shard", read,
                                        "Be one of N runs, whose suites `allele merge` joins")
      ->type_name("I/N");
}

std::string problemWithOutput(const std::string &word) {
  if (word.empty())
    return "the folder's name is empty";
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(word, error);
  return exists(status) && !is_directory(status) ? "'" + word + "' is not a folder" : "";
}

void addJobs(CLI::App &command, Options &options) {
  addNumber(command, "--jobs", options.jobs, 1U, kMostJobs, "Processes to run at once (default: every core)");
}

void addExclude(CLI::App &command, Options &options) {
  addPaths(command, "--exclude", options.excluded, "A file that is not under test, or a folder; repeatable");
}

void addNoSandbox(CLI::App &command, Options &options) {
  command.add_flag("--no-sandbox", options.noSandbox,
                   "Run the subject unconfined: it may then change any file that you can");
}

} // namespace

Criteria Options::allCriteria() const {
  Criteria all = criteria;
  if (!machines.empty())
    all.add(Criterion::State);
  return all;
}

void addPaths(CLI::App &command, const std::string &name, std::vector<std::filesystem::path> &target,
              const std::string &help) {
  const auto read = [&target](const std::vector<std::string> &words) {
    target.assign(words.begin(), words.end());
  };
  command.add_option_function<std::vector<std::string>>(name, read, help)
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->check(CLI::Validator(CLI::ExistingPath).description(""));
}

void addOutOption(CLI::App &command, std::filesystem::path &out) {
  command
      .add_option_function<std::string>(
          "--out", [&out](const std::string &word) { out = word; },
          "Folder of the results (default: " + out.string() + ")")
      ->type_name("DIR")
      ->check(problemWithOutput);
}

void addSeedOption(CLI::App &command, std::uint64_t &seed) {
  addNumber(command, "--seed", seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max(),
            "Seed of all random choices (default: " + spelled(seed) + ")");
}

void addRankingOption(CLI::App &command, Ranking &ranking) {
  addChoice(command, "--ranking", ranking, kRankings, "How to rank variables");
}

std::string nameOf(Ranking ranking) {
  return nameOf(kRankings, ranking);
}

void addCountOption(CLI::App &command, const std::string &name, unsigned &count, const std::string &help) {
  addNumber(command, name, count, 1U, kMostCount, help);
}

std::vector<std::string> choicesOf(const std::string &option) {
  const Names names = option == "--algorithm"  ? Names(kAlgorithms)
                      : option == "--ranking"  ? Names(kRankings)
                      : option == "--criteria" ? Names(kCriterionNames)
                                               : Names();
  return {names.begin(), names.end()};
}

bool isMeasured(const std::string &criterion) {
  return criterion != "fault" && std::ranges::count(kCriterionNames, criterion) != 0;
}

void addBudgetOptions(CLI::App &command, Options &options) {
  addNumber(command, "--time", options.seconds, kLeastSeconds, kMostSeconds,
            "The most that the search may take (default: until progress stalls)")
      ->type_name("SECONDS");
  addNumber(command, "--executions", options.executions, std::uint64_t{1},
            std::numeric_limits<std::uint64_t>::max(),
            "The most tests that the search may run; with --jobs 1, the output repeats exactly");
  addSeedOption(command, options.seed);
  addJobs(command, options);
}

void addRunOptions(CLI::App &command, Options &options) {
  addJobs(command, options);
  addExclude(command, options);
  addNoSandbox(command, options);
}

void addScopeOptions(CLI::App &command, Options &options) {
  addPaths(command, "--api", options.api,
           "A public header, or a folder of them; repeatable (default: the subject's own headers)");
  addExclude(command, options);
}

void addOptions(CLI::App &command, Options &options) {
  addBudgetOptions(command, options);
  addOutOption(command, options.out);
  addScopeOptions(command, options);
  command.add_flag("--api-only", options.apiOnly, "Never call internal functions directly");
  addCriteria(command, options.criteria);
  addPaths(command, "--machine", options.machines,
           "A DOT file with the state machine that a class should have; repeatable");
  addChoice(command, "--algorithm", options.algorithm, kAlgorithms, "How to search");
  addRankingOption(command, options.ranking);
  addPaths(command, "--seeds", options.seeds, "A sample input, or a folder of them; repeatable");
  command
      .add_option_function<std::string>(
          "--rules", [&options](const std::string &word) { options.rules = word; },
          "Rules for calling the subject (default: rules.txt in the suite's folder)")
      ->type_name("FILE")
      ->check(CLI::Validator(CLI::ExistingFile).description(""));
  addShard(command, options.shard);
  command.add_flag("--fresh", options.fresh, "Forget the tests that the suite's folder holds");
  command.add_flag("--no-solver", options.noSolver, "Neither prove goals infeasible nor solve for tests");
  addNoSandbox(command, options);
}

std::vector<std::string> toArguments(const Options &options) {
  std::vector<std::string> words;
  const auto add = [&words](const std::string &name, const std::string &value) {
    words.push_back(name + "=" + value);
  };
  if (options.seconds)
    add("--time", spelled(*options.seconds));
  if (options.executions)
    add("--executions", spelled(*options.executions));
  add("--seed", spelled(options.seed));
  if (options.jobs != 0)
    add("--jobs", spelled(options.jobs));
  add("--out", options.out);
  for (const std::filesystem::path &path : options.api)
    add("--api", path);
  if (options.apiOnly)
    words.emplace_back("--api-only");
  for (const std::filesystem::path &path : options.excluded)
    add("--exclude", path);
  for (std::size_t index = 0; index < kCriterionNames.size(); ++index)
    if (options.criteria.has(static_cast<Criterion>(index)))
      add("--criteria", std::string(kCriterionNames[index]));
  for (const std::filesystem::path &path : options.machines)
    add("--machine", path);
  add("--algorithm", nameOf(kAlgorithms, options.algorithm));
  add("--ranking", nameOf(options.ranking));
  for (const std::filesystem::path &path : options.seeds)
    add("--seeds", path);
  if (options.rules)
    add("--rules", *options.rules);
  add("--shard", spelled(options.shard.index + 1) + "/" + spelled(options.shard.count));
  if (options.fresh)
    words.emplace_back("--fresh");
  if (options.noSolver)
    words.emplace_back("--no-solver");
  if (options.noSandbox)
    words.emplace_back("--no-sandbox");
  return words;
}

std::optional<ExitStatus> parse(CLI::App &command, int argc, char **argv) {
  command.set_version_flag("--version", "allele " ALLELE_VERSION, "Print the version and exit");
  try {
    command.parse(argc, argv);
  } catch (const CLI::Success &request) {
    command.exit(request);
    return Done;
  } catch (const CLI::ParseError &error) {
    std::cerr << "allele: error: " << error.what() << " (see --help)\n";
    return BadInput;
  }
  return std::nullopt;
}

std::optional<ExitStatus> parse(int argc, char **argv, BinaryOptions &options) {
  CLI::App command(
      "Searches for tests of the code that is linked into this program, and writes a GoogleTest suite.");
  addOptions(command, options);
  command
      .add_option_function<std::string>(
          "--graph", [&options](const std::string &word) { options.graph = word; },
          "Write the dependency graph as JSON, and do no more")
      ->type_name("FILE");
  command
      .add_option("--link-flag", options.linkFlags, "A flag for the suite's link line, as in --link-flag=-lz")
      ->type_name("FLAG")
      ->allow_extra_args(false);
  addPaths(command, "--import", options.imports,
           "Another suite's corpus.json, to take tests from; repeatable");
  command
      .add_option_function<std::string>(
          "--suspicions", [&options](const std::string &word) { options.suspicions = word; },
          "Static findings to confirm or refute, as `allele check` writes them")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--only", [&options](const std::string &word) { options.only = word; },
          "The code that has changed, as `allele gen --since` writes it")
      ->type_name("FILE");
  command.add_flag("--no-search", options.noSearch, "Make the suite of the stored tests alone");
  command.add_flag("--quiet", options.quiet, "Print no summary");
  return parse(command, argc, argv);
}

} // namespace allele::options
