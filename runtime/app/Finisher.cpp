#include "runtime/app/Finisher.h"

#include "runtime/app/Symbolizer.h"
#include "runtime/oracle/Oracle.h"
#include "runtime/sequence/Editing.h"

#include <algorithm>
#include <map>
#include <set>

namespace allele::app {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kNoItem = SIZE_MAX;

/// Items are the witnesses, then the findings.
Finished finish(const model::Program &program, const contracts::Contracts &contracts,
                const options::Options &options, const SearchResult &found, sequence::Runner &runner,
                Gauges &gauges) {
  oracle::Oracle oracle(program, contracts, runner,
                        [&](std::size_t witness) { gauges.currentItem = witness; });
  Finished finished{.tests = oracle.makeTests(found.witnesses, options.wants(options::Criterion::Mcdc))};
  for (const contracts::Finding &finding : found.findings) {
    gauges.currentItem = found.witnesses.size() + finished.reproducers.size();
    finished.reproducers.push_back(oracle.makeReproducer(finding));
  }
  return finished;
}

std::optional<std::string> awaitMessage(Worker &worker) {
  const std::array channels = {&worker.channel()};
  while (os::Channel::poll(channels, 200ms).empty())
    if (worker.isStuck())
      return std::nullopt;
  return worker.channel().receive();
}

/// Each time that the process dies, leaves out the item that it was on, and starts again.
Finished finishInWorker(const model::Program &program, const contracts::Contracts &contracts,
                        const options::Options &options, SearchResult &found) {
  Worker worker(program, !options.noSandbox);
  for (;;) {
    worker.gauges().currentItem = kNoItem;
    worker.start([&](sequence::Runner &runner, os::Channel &supervisor, Gauges &gauges) {
      supervisor.send(encode(finish(program, contracts, options, found, runner, gauges)));
    });
    if (const std::optional<std::string> message = awaitMessage(worker))
      return decode<Finished>(*message);
    const std::size_t item = worker.gauges().currentItem;
    if (item == kNoItem)
      throw std::runtime_error("the process that replays the tests died before it ran any");
    if (item < found.witnesses.size())
      found.witnesses.erase(found.witnesses.begin() + static_cast<std::ptrdiff_t>(item));
    else
      found.findings.erase(found.findings.begin() +
                           static_cast<std::ptrdiff_t>(item - found.witnesses.size()));
  }
}

/// One problem for each line: a fault rather than misuse, and the shortest. Faults of one kind in one
/// function nearly always have one cause, so only the first is kept.
void addProblems(const model::Program &program, const SearchResult &found, Finished &finished,
                 sequence::Suite &suite) {
  std::vector<Stack> stacks;
  stacks.reserve(found.findings.size());
  for (const contracts::Finding &finding : found.findings)
    stacks.push_back(finding.stack);
  const std::vector<std::optional<SourcePlace>> places = locateInSubject(program, stacks);

  const auto rankOf = [&](const sequence::Problem &problem) {
    return std::pair(!problem.rule.empty(), readingCost(program, problem.reproducer.test));
  };
  std::map<std::pair<std::string, std::uint32_t>, sequence::Problem> byLine;
  for (std::size_t index = 0; index < found.findings.size(); ++index) {
    if (!places[index] || !finished.reproducers[index])
      continue;
    const sequence::Problem problem{found.findings[index].kind, places[index]->file,
                                    places[index]->line,        places[index]->function,
                                    found.findings[index].rule, std::move(*finished.reproducers[index])};
    const auto [entry, isNew] = byLine.try_emplace({problem.file, problem.line}, problem);
    if (rankOf(problem) < rankOf(entry->second))
      entry->second = problem;
  }
  std::set<std::array<std::string, 3>> causes;
  for (auto &[line, problem] : byLine) {
    if (!problem.rule.empty())
      suite.misuses.push_back(std::move(problem));
    else if (causes.insert({problem.file, problem.function, problem.kind}).second)
      suite.faults.push_back(std::move(problem));
  }
}

} // namespace

sequence::Suite finishSuite(const model::Program &program, const contracts::Contracts &contracts,
                            const options::Options &options, SearchResult found) {
  if (!options.wants(options::Criterion::Fault))
    found.findings.clear();
  Finished finished = finishInWorker(program, contracts, options, found);
  sequence::Suite suite{.tests = std::move(finished.tests),
                        .executions = found.executions,
                        .searchSeconds = found.seconds,
                        .seed = options.seed,
                        .progress = found.progress};
  addProblems(program, found, finished, suite);
  return suite;
}

} // namespace allele::app
