// The main of every instrumented binary.
#include "runtime/app/Finisher.h"
#include "runtime/app/SeedFiles.h"
#include "runtime/contracts/RuleFile.h"
#include "runtime/exec/Image.h"
#include "runtime/model/Spelling.h"
#include "runtime/os/Files.h"
#include "runtime/os/Sandbox.h"
#include "runtime/writer/SuiteWriter.h"

#include <algorithm>
#include <iostream>
#include <set>

namespace allele::app {
namespace {

contracts::RuleFile readRules(const model::Program &program, const options::Options &options) {
  const std::filesystem::path path = options.rules.value_or(options.out / "rules.txt");
  if (!options.rules && !std::filesystem::exists(path))
    return {};
  contracts::RuleFile file = contracts::parseRules(program, os::readText(path), path.string());
  for (const std::string &warning : file.warnings)
    std::cerr << "allele: warning: " << warning << '\n';
  return file;
}

search::Settings searchSettingsOf(const options::Options &options) {
  search::Settings settings{.criteria = {.mcdc = options.wants(options::Criterion::Mcdc),
                                         .faults = options.wants(options::Criterion::Fault)},
                            .algorithm = options.algorithm,
                            .ranking = options.ranking};
  for (const std::filesystem::path &path : options.seeds)
    readSeeds(path, settings);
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
  std::set<model::GoalId> covered;
  for (const sequence::ObservedTest &test : suite.tests)
    std::ranges::copy_if(test.covered, std::inserter(covered, covered.end()), [&](model::GoalId goal) {
      return program.goals[goal].kind == model::OutcomeKind::Branch;
    });
  std::cout.precision(2);
  std::cout << "branches " << covered.size() << '/'
            << std::ranges::count(program.goals, model::OutcomeKind::Branch, &model::Goal::kind) << "  tests "
            << suite.tests.size() << "  faults " << suite.faults.size() << "  search " << std::fixed
            << suite.searchSeconds << " s\nwrote " << options.out.string() << '\n';
}

void generate(const options::BinaryOptions &options) {
  model::Program program = exec::loadProgram(options.api, options.apiOnly);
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
  writer::checkOutputFolder(options.out);
  warnOfUndefinedSymbols(program);

  const contracts::RuleFile userRules = readRules(program, options);
  contracts::Contracts contracts(program, userRules.rules);
  for (const contracts::Rule &rule : contracts::inferRules(program))
    contracts.add(rule);
  std::ranges::move(search::Catalog(program, contracts, false).unusableFunctions(),
                    std::back_inserter(program.skipped));

  SearchResult found = Supervisor(program, contracts, options, searchSettingsOf(options)).search();
  const sequence::Suite suite = finishSuite(program, contracts, options, std::move(found));
  writer::writeSuite(program, suite,
                     {options.out, options.linkFlags, printRules(program, userRules, contracts.rules())});
  if (!options.quiet)
    printSummary(program, suite, options);
}

} // namespace
} // namespace allele::app

int main(int argc, char **argv) {
  try {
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
