// The main of every instrumented binary.
#include "runtime/app/Finisher.h"
#include "runtime/app/HintFile.h"
#include "runtime/app/SeedFiles.h"
#include "runtime/contracts/RuleFile.h"
#include "runtime/criteria/Monitors.h"
#include "runtime/exec/Image.h"
#include "runtime/model/Spelling.h"
#include "runtime/os/Files.h"
#include "runtime/os/Sandbox.h"
#include "runtime/writer/Changes.h"
#include "runtime/writer/SuiteWriter.h"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>

namespace allele::app {
namespace {

void warn(const std::vector<std::string> &warnings) {
  for (const std::string &warning : warnings)
    std::cerr << "allele: warning: " << warning << '\n';
}

contracts::RuleFile readRules(const model::Program &program, const std::filesystem::path &path) {
  return std::filesystem::exists(path) ? contracts::parseRules(program, os::readText(path), path.string())
                                       : contracts::RuleFile();
}

/// An analyser may reach a file by another path than the compiler did.
std::vector<model::Suspicion> readSuspicions(const model::Program &program,
                                             const std::filesystem::path &path) {
  std::set<std::string> files;
  for (const model::Function &function : program.functions)
    files.insert(function.file);
  std::map<std::filesystem::path, std::string> spellings;
  for (const std::string &file : files)
    spellings[std::filesystem::weakly_canonical(file)] = file;
  const auto respell = [&](model::SourceLine &place) {
    if (const auto known = spellings.find(std::filesystem::weakly_canonical(place.file));
        known != spellings.end())
      place.file = known->second;
  };
  std::vector<model::Suspicion> suspicions = model::suspicionsFromJson(os::readFile(path));
  for (model::Suspicion &suspicion : suspicions) {
    respell(suspicion.place);
    std::ranges::for_each(suspicion.path, respell);
  }
  return suspicions;
}

/// What no plain build has code for, such as a template that only a thunk instantiates, goes by its file.
void seekOnly(model::Program &program, const std::string &text) {
  std::set<std::string> lines;
  for (const auto line : std::views::split(text, '\n'))
    lines.emplace(line.begin(), line.end());
  std::set<model::FunctionId> sought;
  for (const model::FunctionId id : program.functions.ids())
    if (const std::string symbol = symbolOf(program.functions[id]);
        lines.contains('+' + symbol) ||
        (lines.contains(program.functions[id].file) && !lines.contains('=' + symbol)))
      sought.insert(program.firstCopyOf(id));
  for (const model::FunctionId id : program.functions.ids())
    program.functions[id].isSought = sought.contains(program.firstCopyOf(id));
}

search::Settings searchSettingsOf(const model::Program &program, const options::Options &options) {
  search::Settings settings{
      .shard = options.shard, .algorithm = options.algorithm, .ranking = options.ranking};
  for (const std::filesystem::path &path : options.seeds)
    readSeeds(path, settings);
  if (const std::filesystem::path path = options.out / "hints.txt"; std::filesystem::exists(path)) {
    const HintFile file = parseHints(program, os::readText(path), path.string());
    warn(file.warnings);
    settings.hints = file.hints;
  }
  return settings;
}

void warnOfUndefinedSymbols(const model::Program &program) {
  std::set<std::string> names;
  for (const model::Import &import : program.undefined)
    if (std::ranges::count(program.helpers, import.symbol, &model::Helper::symbol) == 0)
      names.insert(import.name);
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> named(names.begin(), names.end());
  named.resize(std::min(named.size(), kMostNamed));
  if (!named.empty())
    std::cerr << "allele: warning: nothing defines " << model::join(named)
              << (names.size() > kMostNamed ? " and more" : "")
              << ". Add the source or library that does, or what uses them stays untested\n";
}

void printSummary(const model::Program &program, const sequence::Suite &suite,
                  const options::Options &options) {
  const std::vector<bool> isCovered = coveredBy(program, suite.tests);
  const std::size_t covered = std::ranges::count_if(program.goals.ids(), [&](model::GoalId goal) {
    return isCovered[model::indexOf(goal)] && program.goals[goal].kind == model::OutcomeKind::Branch;
  });
  const auto infeasible =
      std::ranges::count(suite.proofs.infeasible | std::views::keys, model::OutcomeKind::Branch,
                         [&](model::GoalId goal) { return program.goals[goal].kind; });
  std::cout.precision(2);
  std::cout << "branches " << covered << '/'
            << std::ranges::count(program.goals, model::OutcomeKind::Branch, &model::Goal::kind)
            << (infeasible == 0 ? "" : "  infeasible " + std::to_string(infeasible)) << "  tests "
            << suite.tests.size() << "  faults " << suite.faults.size() << "  search " << std::fixed
            << suite.searchSeconds << " s\nwrote " << options.out.string() << '\n';
}

void write(const Replayer &replayer, const Keeper &keeper, sequence::Suite suite,
           const options::BinaryOptions &options) {
  writer::Draft draft = writer::draftSuite(replayer.program, suite, {options.out, options.linkFlags});
  draft.suite[corpus::kFileName] = keeper.corpusOf(suite);
  // Read again, since the user may have edited them during the search.
  draft.suite["rules.txt"] = printRules(
      replayer.program, readRules(replayer.program, options.out / "rules.txt"), replayer.contracts.rules());
  // Said first, so that no change is ever recorded and not shown.
  std::cout << writer::describeChanges(suite.changes) << std::flush;
  writer::saveSuite(draft, options.out);
  if (!options.quiet)
    printSummary(replayer.program, suite, options);
}

void generate(const options::BinaryOptions &options) {
  model::Program program = exec::loadProgram({.api = options.api,
                                              .apiOnly = options.apiOnly,
                                              .excluded = options.excluded,
                                              .criteria = options.allCriteria()});
  if (options.suspicions)
    program.suspicions = readSuspicions(program, *options.suspicions);
  if (options.only)
    seekOnly(program, os::readText(*options.only));
  if (options.graph) {
    const contracts::Contracts contracts(program, contracts::inferRules(program));
    search::Levers(program, search::Catalog(program, contracts, false)).mark(program.graph);
    os::writeFile(*options.graph, toJson(program.graph));
    return;
  }
  if (const std::optional<std::string> reason =
          options.noSandbox ? std::nullopt : os::whySandboxIsUnavailable())
    throw std::runtime_error(
        "the search calls the code with arbitrary arguments, and cannot confine it here: " + *reason +
        ". --no-sandbox accepts the risk");
  const std::unique_ptr<exec::Monitor> monitor = criteria::makeMonitor(program, options.machines);
  const os::Rank rank = options.noSearch ? os::Rank() : os::ownRank();
  const bool isFirst = rank.index == 0;
  const contracts::RuleFile userRules = readRules(program, options.rules.value_or(options.out / "rules.txt"));
  if (isFirst) {
    writer::checkOutputFolder(options.out);
    warnOfUndefinedSymbols(program);
    warn(userRules.warnings);
  }
  contracts::Contracts contracts(program, userRules.rules);
  for (const contracts::Rule &rule : contracts::inferRules(program))
    contracts.add(rule);
  std::ranges::move(search::Catalog(program, contracts, false).unusableFunctions(),
                    std::back_inserter(program.skipped));

  const search::Settings settings = searchSettingsOf(program, options);
  const Replayer replayer{program, monitor.get(), contracts, options};
  Keeper keeper(program, userRules.rules, options, isFirst);
  Supervisor supervisor(program, monitor.get(), contracts, options, settings, keeper);
  supervisor.add(replayer.judge(keeper.takeArrivals()));
  if (options.noSearch)
    supervisor.prove();
  else
    supervisor.search(rank);
  if (!isFirst)
    return;
  // The islands may have ended before the last migrants came.
  supervisor.add(replayer.judge(keeper.takeArrivals()));
  SearchResult found = supervisor.result();
  // A check keeps its tests in the corpus, and writes only reproducers.
  if (options.suspicions) {
    found.all.witnesses.clear();
    found.all.nearMisses.clear();
  }
  write(replayer, keeper, finishSuite(program, replayer, keeper, std::move(found)), options);
}

} // namespace
} // namespace allele::app

int main(int argc, char **argv) {
  try {
    // A limit on the size of files is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    allele::options::BinaryOptions options;
    if (const std::optional<allele::options::ExitStatus> status = parse(argc, argv, options))
      return *status;
    allele::app::generate(options);
    return allele::options::Done;
  } catch (const std::runtime_error &error) {
    std::cerr << "allele: error: " << error.what() << '\n';
    return allele::options::BadInput;
  } catch (const std::exception &error) {
    std::cerr << "allele: internal error: " << error.what() << '\n';
    return allele::options::Broken;
  }
}
