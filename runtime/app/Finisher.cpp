#include "runtime/app/Finisher.h"

#include "runtime/app/Causes.h"
#include "runtime/app/Symbolizer.h"
#include "runtime/oracle/Slots.h"
#include "runtime/sequence/Editing.h"

#include <algorithm>
#include <map>
#include <set>

namespace allele::app {
namespace {

/// The test may have other nulls that do no harm, but one must be for a pointer that the analyser has named.
bool passesNullFor(const model::Program &program, const sequence::Test &test,
                   const std::vector<std::string> &names) {
  return std::ranges::any_of(test.nodes.ids(), [&](sequence::NodeId id) {
    const bool isCall = test[id].kind == sequence::NodeKind::Call;
    for (std::size_t index = 0;
         (isCall || test[id].kind == sequence::NodeKind::Aggregate) && index < test[id].size; ++index)
      if (const sequence::NodeId operand = test.operands(id)[index];
          (!model::isSet(operand) || test[operand].kind == sequence::NodeKind::Null) &&
          std::ranges::count(names, isCall ? program.callables[test[id].callable].parameters[index].name
                                           : program.types[test[id].type].fields[index].name) != 0)
        return true;
    return false;
  });
}

bool confirms(const model::Program &program, const contracts::Finding &finding,
              const sequence::Problem &problem, const model::Suspicion &suspicion) {
  using model::FailureClass;
  const auto hasRun = [&](const model::SourceLine &step) {
    const model::LinkedLine *line = program.lineAt(step);
    return !line || std::ranges::any_of(line->goals, [&](model::GoalId goal) {
      return std::ranges::binary_search(problem.reproducer.covered, goal);
    });
  };
  const bool isOfKind = suspicion.group == FailureClass::Other
                            ? finding.group != FailureClass::Leak && finding.group != FailureClass::Abort
                            : finding.group == suspicion.group &&
                                  (suspicion.check == AlleleCheckOther || suspicion.check == finding.check);
  // A leak is placed where its block was allocated, which many paths share.
  return isOfKind && suspicion.place == model::SourceLine{problem.file, problem.line} &&
         (finding.rule.empty() ||
          contracts::yieldsToAnalyser(finding.rule,
                                      passesNullFor(program, finding.test, suspicion.nullable))) &&
         (finding.group != FailureClass::Leak || std::ranges::all_of(suspicion.path, hasRun));
}

/// One problem for each line: a fault rather than misuse, and the shortest. Faults of one kind in one
/// function nearly always have one cause, so only the first is kept. Each suspicion that
/// is confirmed keeps its own.
void addProblems(const model::Program &program, const Report &found, Finished &finished,
                 sequence::Suite &suite) {
  std::vector<Stack> stacks;
  stacks.reserve(found.findings.size());
  for (const contracts::Finding &finding : found.findings)
    stacks.push_back(finding.stack);
  const std::vector<std::optional<SourcePlace>> places = locateInSubject(program, stacks);

  const auto rankOf = [&](const sequence::Problem &problem) {
    return std::pair(!problem.rule.empty(), readingCost(program, problem.reproducer.test));
  };
  std::map<std::tuple<std::string, std::uint32_t, std::vector<std::size_t>>, sequence::Problem> byLine;
  for (std::size_t index = 0; index < found.findings.size(); ++index) {
    if (!places[index] || !finished.reproducers[index])
      continue;
    sequence::Problem problem{found.findings[index].kind, places[index]->file,
                              places[index]->line,        places[index]->function,
                              found.findings[index].rule, std::move(*finished.reproducers[index])};
    problem.spectra = std::move(finished.spectra[index]);
    for (std::size_t suspicion = 0; suspicion < program.suspicions.size(); ++suspicion)
      if (confirms(program, found.findings[index], problem, program.suspicions[suspicion]))
        problem.confirms.push_back(suspicion);
    if (!problem.confirms.empty())
      problem.rule.clear();
    const auto [entry, isNew] = byLine.try_emplace({problem.file, problem.line, problem.confirms}, problem);
    if (rankOf(problem) < rankOf(entry->second))
      entry->second = problem;
  }
  std::set<std::array<std::string, 3>> causes;
  std::set<model::SourceLine> confirmed;
  for (const auto &[key, problem] : byLine)
    if (!problem.confirms.empty())
      confirmed.insert({problem.file, problem.line});
  for (auto &[key, problem] : byLine) {
    if (problem.confirms.empty() && confirmed.contains({problem.file, problem.line}))
      continue;
    if (!problem.rule.empty())
      suite.misuses.push_back(std::move(problem));
    else if (causes.insert({problem.file, problem.function, problem.kind}).second ||
             !problem.confirms.empty())
      suite.faults.push_back(std::move(problem));
  }
}

} // namespace

sequence::Suite finishSuite(model::Program &program, const Replayer &replayer, const Keeper &keeper,
                            SearchResult found) {
  std::erase_if(found.all.findings, [&](const contracts::Finding &finding) {
    return !program.criteria.has(options::Criterion::Fault) ||
           std::ranges::none_of(finding.test.steps, [&](sequence::NodeId step) {
             const model::LinkedCallable &callable = program.callables[finding.test[step].callable];
             return isSubjects(callable.kind) && callable.isUnderTest;
           });
  });
  Finished finished = replayer.finish(keeper.named(), found.all);
  applyBindings(program, finished.bindings);
  oracle::refillPurposes(program, finished.tests);
  for (const sequence::Machine &machine : finished.machines)
    if (machine.isCutShort)
      program.oversized.push_back({options::Criterion::State, machine.file, machine.line,
                                   machine.name + " has more transitions than are counted"});
  sequence::Suite suite{.tests = std::move(finished.tests),
                        .nearMisses = std::move(finished.nearMisses),
                        .machines = std::move(finished.machines),
                        .proofs = std::move(found.proofs),
                        .executions = found.executions,
                        .searchSeconds = found.seconds,
                        .seed = replayer.options.seed,
                        .progress = found.progress};
  suite.changes = keeper.findChanges(suite, finished.failures);
  addProblems(program, found.all, finished, suite);
  std::ranges::move(finished.deviations, std::back_inserter(suite.faults));
  addCauses(program, replayer.contracts, replayer.options.ranking, found, suite);
  return suite;
}

} // namespace allele::app
