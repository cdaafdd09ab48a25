#include "runtime/app/Replay.h"

#include "runtime/app/Worker.h"
#include "runtime/oracle/NearMisses.h"
#include "runtime/oracle/Oracle.h"
#include "runtime/oracle/Selection.h"
#include "runtime/oracle/Slots.h"
#include "runtime/oracle/Spectra.h"
#include "runtime/search/Judge.h"

#include <set>

namespace allele::app {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kNoItem = SIZE_MAX;
/// For shrinking all the near misses, in the units of Execution::cost.
constexpr std::uint64_t kNearMissBudget = 300'000'000;

/// The pieces of a job, which it numbers as it likes.
struct Items {
  Gauges &gauges;
  const std::set<std::size_t> &deadly;

  /// False if it has killed an earlier process.
  bool begin(std::size_t item) const {
    gauges.currentItem = item;
    return !deadly.contains(item);
  }
};

std::optional<std::string> awaitMessage(Worker &worker) {
  const std::array channels = {&worker.channel()};
  while (os::Channel::poll(channels, 200ms).empty())
    if (worker.isStuck())
      return std::nullopt;
  return worker.channel().receive();
}

template <class Job>
auto runInWorker(const Replayer &replayer, Job job) {
  Worker worker(replayer.program, replayer.monitor, !replayer.options.noSandbox);
  for (std::set<std::size_t> deadly;;) {
    worker.gauges().currentItem = kNoItem;
    worker.start([&](sequence::Runner &runner, os::Channel &supervisor, Gauges &gauges) {
      supervisor.send(encode(job(runner, Items{gauges, deadly})));
    });
    if (const std::optional<std::string> message = awaitMessage(worker))
      return decode<std::invoke_result_t<Job, sequence::Runner &, Items>>(*message);
    worker.checkConstructors();
    if (const std::size_t item = worker.gauges().currentItem; item == kNoItem || !deadly.insert(item).second)
      throw std::runtime_error("the process that replays the tests died before it ran any");
  }
}

} // namespace

Report Replayer::judge(const std::vector<sequence::Test> &tests) const {
  if (tests.empty())
    return {};
  return runInWorker(*this, [&](sequence::Runner &runner, const Items &items) {
    contracts::Contracts learned = contracts;
    learned.takeNews();
    const model::CallGraph calls(program);
    search::Seeds seeds(program, calls);
    search::Judge judge(program, learned, runner, seeds, options.shard);
    for (std::size_t index = 0; index < tests.size(); ++index)
      if (items.begin(index))
        judge.takeIn(tests[index]);
    search::News news = judge.takeNews();
    return Report{.witnesses = std::move(news.witnesses),
                  .findings = std::move(news.findings),
                  .rules = learned.takeNews(),
                  .slotHolders = std::move(news.slotHolders)};
  });
}

Finished Replayer::finish(const std::vector<sequence::ObservedTest> &kept, const Report &found) const {
  return runInWorker(*this, [&](sequence::Runner &runner, const Items &items) {
    // The witnesses have the first numbers.
    std::vector<sequence::Witness> witnesses = found.witnesses;
    witnesses.insert(witnesses.end(), found.slotHolders.begin(), found.slotHolders.end());
    std::size_t item = 0;
    for (sequence::Witness &witness : witnesses)
      if (!items.begin(item++))
        witness.covered.clear();
    oracle::Oracle oracle(program, contracts, runner, [&](std::size_t witness) { items.begin(witness); });

    Finished finished;
    for (const sequence::ObservedTest &test : kept) {
      const bool isSafe = items.begin(item++);
      if (isSafe && monitor)
        runner.runAndBind(test.test);
      if (std::optional<sequence::ObservedTest> replayed = isSafe ? oracle.keep(test) : std::nullopt)
        finished.tests.push_back(std::move(*replayed));
      else
        finished.failures[test.name] = isSafe ? oracle.explainFailure(test.test) : "it now ends the process";
    }
    oracle::renewPurposes(program, finished.tests);
    if (monitor)
      oracle::bindSlots(program, runner, witnesses, [&](std::size_t witness) { items.begin(witness); });
    std::ranges::move(oracle.makeTests(witnesses, finished.tests), std::back_inserter(finished.tests));
    if (monitor) {
      if (items.begin(item))
        finished.deviations = oracle::findDeviations(program, contracts, runner, witnesses);
      finished.bindings = monitor->bindings();
      finished.machines = monitor->machines();
    }
    ++item;
    for (const contracts::Finding &finding : found.findings) {
      finished.reproducers.push_back(items.begin(item++) ? oracle.makeReproducer(finding) : std::nullopt);
      finished.spectra.push_back(items.begin(item++) && finding.rule.empty()
                                     ? oracle::spectraAround(program, contracts, runner, finding)
                                     : std::vector<sequence::Spectrum>());
    }
    for (sequence::NearMiss miss : found.nearMisses)
      if (items.begin(item++) &&
          oracle::refineNearMiss(program, contracts, runner, miss, kNearMissBudget / found.nearMisses.size()))
        finished.nearMisses.push_back(std::move(miss));
    return finished;
  });
}

} // namespace allele::app
