#include "runtime/writer/Report.h"

#include <nlohmann/json.hpp>

namespace allele::writer {
namespace {

using Json = nlohmann::ordered_json;
using model::GoalId;

struct Count {
  std::size_t total = 0;
  std::size_t covered = 0;

  void add(bool isCovered) {
    ++total;
    covered += isCovered ? 1 : 0;
  }
  Json json() const { return {{"total", total}, {"covered", covered}}; }
  Json json(std::size_t infeasible) const {
    return {{"total", total}, {"covered", covered}, {"infeasible", infeasible}};
  }
};

struct Figures {
  Count branches;
  Count conditions;
  Count lines;
  Count functions;
  std::set<std::string> uncalled;
  std::vector<GoalId> open;
  std::size_t infeasibleBranches = 0;
  std::size_t infeasibleConditions = 0;

  Json branchesJson() const { return branches.json(infeasibleBranches); }
  Json conditionsJson() const { return conditions.json(infeasibleConditions); }

  Json functionsJson() const {
    return {{"total", functions.total}, {"called", functions.covered}, {"uncalled", uncalled}};
  }
};

struct Coverage {
  Figures all;
  std::map<std::string, Figures> files;

  std::array<Figures *, 2> of(const std::string &file) {
    return {&all, file.empty() ? &elsewhere_ : &files[file]};
  }

private:
  Figures elsewhere_;
};

void countFunctions(const model::Program &program, const sequence::Suite &suite,
                    const std::vector<bool> &covered, Coverage &coverage) {
  std::set<model::CallableId> called;
  for (const sequence::ObservedTest &observed : suite.tests)
    for (const sequence::NodeId step : observed.test.steps)
      called.insert(observed.test[step].callable);

  // Variants of one function share its symbol.
  std::map<std::string, const model::LinkedCallable *> api;
  std::set<std::string> reached;
  for (const model::CallableId id : program.callables.ids()) {
    const model::LinkedCallable &callable = program.callables[id];
    // What the compiler or the plugin supplies has no body to test, and neither has a pure virtual method.
    if (!model::isSet(callable.function) || !callable.isUnderTest ||
        model::isImplementationDetail(callable.name))
      continue;
    const bool isShared = callable.isExternal && callable.kind != model::CallableKind::Main;
    const std::string identity =
        (callable.symbol.empty() ? callable.key : callable.symbol) + (isShared ? "" : "@" + callable.file);
    if (callable.access == model::Access::Header || callable.access == model::Access::Source)
      api.try_emplace(identity, &callable);
    if (called.contains(id) || covered[model::indexOf(program.functions[callable.function].goals.front())])
      reached.insert(identity);
  }
  for (const auto &[identity, callable] : api)
    for (Figures *figures : coverage.of(callable->file)) {
      figures->functions.add(reached.contains(identity));
      if (!reached.contains(identity))
        figures->uncalled.insert(callable->name);
    }
}

Coverage measure(const model::Program &program, const sequence::Suite &suite,
                 const std::vector<bool> &covered) {
  const auto isCovered = [&](GoalId goal) { return covered[model::indexOf(goal)]; };
  const auto isInfeasible = [&](GoalId goal) { return suite.proofs.infeasible.contains(goal); };
  Coverage coverage;
  for (const model::Unit &unit : program.units)
    coverage.files[unit.source];
  for (const model::LinkedFunction &function : program.functions)
    if (!function.isUnderTest)
      coverage.files.erase(function.file);
  for (const model::LinkedLine &line : program.lines)
    for (Figures *figures : coverage.of(program.functions[line.function].file))
      figures->lines.add(std::ranges::any_of(line.goals, isCovered));
  for (const GoalId goal : program.goals.ids())
    if (program.goals[goal].kind == model::OutcomeKind::Branch)
      for (Figures *figures : coverage.of(program.functions[program.goals[goal].function].file)) {
        figures->branches.add(isCovered(goal));
        figures->infeasibleBranches += isInfeasible(goal) ? 1 : 0;
        if (!isCovered(goal))
          figures->open.push_back(goal);
      }
  for (const model::McdcCondition &condition : program.conditions) {
    const bool isShown = std::ranges::any_of(
        condition.pairs, [&](const auto &pair) { return isCovered(pair.first) && isCovered(pair.second); });
    const bool cannotBe = std::ranges::all_of(condition.pairs, [&](const auto &pair) {
      return isInfeasible(pair.first) || isInfeasible(pair.second);
    });
    for (Figures *figures : coverage.of(program.functions[condition.function].file)) {
      figures->conditions.add(isShown);
      // With no pair at all, it may have lost its vectors to the limit on their number.
      figures->infeasibleConditions +=
          cannotBe && !program.functions[condition.function].decisions[condition.decision].lacksVectors ? 1
                                                                                                        : 0;
    }
  }
  countFunctions(program, suite, covered, coverage);
  return coverage;
}

Json problemJson(const sequence::Problem &problem) {
  Json json = {
      {"kind", problem.kind}, {"file", problem.file}, {"line", problem.line}, {"function", problem.function}};
  if (problem.reproducer.check)
    json["description"] = problem.reproducer.check->description;
  return json;
}

void addFurtherCriteria(const model::Program &program, const std::vector<bool> &covered, Json &criteria) {
  using options::Criterion;
  std::map<Criterion, Count> counts;
  std::map<std::string, bool> definitions;
  for (const GoalId goal : program.goals.ids()) {
    if (const std::optional<Criterion> criterion = program.criterionOf(goal))
      counts[*criterion].add(covered[model::indexOf(goal)]);
    if (program.goals[goal].kind == model::OutcomeKind::Pair)
      definitions[definitionOf(program, goal)] |= covered[model::indexOf(goal)];
  }
  for (const Criterion criterion :
       {Criterion::Conditions, Criterion::Path, Criterion::DefUse, Criterion::State, Criterion::Object})
    if (program.criteria.has(criterion))
      criteria[std::string(nameOf(criterion))] = counts[criterion].json();
  if (!program.criteria.has(Criterion::DefUse))
    return;
  Count reaching;
  for (const auto &[definition, isCovered] : definitions)
    reaching.add(isCovered);
  criteria["defuse"]["all_defs"] = reaching.json();
  criteria["defuse"]["all_uses"] = counts[Criterion::DefUse].json();
}

/// The total leaves out those that are proved equivalent.
Json mutationJson(const model::Program &program, const sequence::Suite &suite,
                  const std::vector<bool> &covered) {
  Count count;
  for (const model::LinkedMutant &mutant : program.mutants)
    if (covered[model::indexOf(mutant.goal)] || !suite.proofs.infeasible.contains(mutant.goal))
      count.add(covered[model::indexOf(mutant.goal)]);
  Json json = count.json();
  json["equivalent"] = program.mutants.size() - count.total;
  return json;
}

/// What no figure counts.
void addLeftApart(const model::Program &program, Json &report) {
  std::set<std::tuple<std::string, std::uint32_t, std::string>> constants;
  for (const model::LinkedFunction &function : program.functions)
    for (const model::Decision &decision : function.decisions)
      for (const auto &[text, isConstant] : decision.conditions)
        if (isConstant && function.isUnderTest)
          constants.emplace(function.file, decision.line, text);
  for (const auto &[file, line, text] : constants)
    report["constant_conditions"].push_back({{"file", file}, {"line", line}, {"condition", text}});
  for (const auto &[criterion, file, line, text] : program.oversized)
    report["too_large"].push_back(
        {{"criterion", nameOf(criterion)}, {"file", file}, {"line", line}, {"what", text}});
}

Json solverJson(const model::Program &program, const sequence::Proofs &proofs) {
  Json json = {
      {"queries", proofs.queries},
      {"seconds", proofs.seconds},
      {"counterexamples", proofs.counterexamples},
      {"branches_reached", std::ranges::count(proofs.solved, model::OutcomeKind::Branch,
                                              [&](GoalId goal) { return program.goals[goal].kind; })}};
  for (const auto &[suspicion, reason] : proofs.refuted)
    json["refuted"].push_back({{"suspicion", suspicion}, {"reason", reason}});
  return json;
}

Json machineJson(const sequence::Machine &machine, const std::vector<bool> &covered) {
  Json transitions = Json::array();
  for (const auto &[from, call, to, goal, isExtra] : machine.transitions)
    transitions.push_back({{"from", from},
                           {"call", call},
                           {"to", to},
                           {"covered", covered[model::indexOf(goal)]},
                           {"extra", isExtra}});
  return {{"name", machine.name},       {"file", machine.file},
          {"line", machine.line},       {"cut_short", machine.isCutShort},
          {"transitions", transitions}, {"unused_values", machine.unusedValues}};
}

} // namespace

std::string definitionOf(const model::Program &program, GoalId pair) {
  const model::Goal &goal = program.goals[pair];
  return (goal.isDerived ? "" : program.functions[goal.function].file + ' ') +
         program.outcomeOf(pair).definition;
}

std::string writeReport(const Project &project, const model::Program &program, const sequence::Suite &suite) {
  const std::vector<bool> covered = coveredBy(program, suite.tests);
  const Coverage coverage = measure(program, suite, covered);
  Json report = {{"version", 1},
                 {"seed", suite.seed},
                 {"executions", suite.executions},
                 {"search_seconds", suite.searchSeconds},
                 {"criteria",
                  {{"branch", coverage.all.branchesJson()},
                   {"mcdc", coverage.all.conditionsJson()},
                   {"line", coverage.all.lines.json()}}},
                 {"functions", coverage.all.functionsJson()},
                 {"solver", solverJson(program, suite.proofs)}};
  for (const char *list : {"files", "faults", "misuses", "changed", "skipped", "sources", "programs", "tests",
                           "progress", "constant_conditions", "too_large", "machines"})
    report[list] = Json::array();
  addFurtherCriteria(program, covered, report["criteria"]);
  report["mutants"] = mutationJson(program, suite, covered);
  if (program.criteria.has(options::Criterion::Mutation))
    report["criteria"]["mutation"] = report["mutants"];
  addLeftApart(program, report);
  for (const sequence::Machine &machine : suite.machines)
    report["machines"].push_back(machineJson(machine, covered));

  for (const auto &[path, figures] : coverage.files) {
    Json branches = figures.branchesJson();
    branches["open"] = Json::array();
    for (const GoalId goal : figures.open) {
      const model::Outcome &outcome = program.outcomeOf(goal);
      Json &open = branches["open"].emplace_back(
          Json{{"line", outcome.line}, {"condition", outcome.text}, {"outcome", outcome.side}});
      if (suite.proofs.infeasible.contains(goal))
        open["infeasible"] = suite.proofs.infeasible.at(goal);
    }
    report["files"].push_back({{"path", path},
                               {"branches", branches},
                               {"mcdc", figures.conditionsJson()},
                               {"lines", figures.lines.json()},
                               {"functions", figures.functionsJson()}});
  }
  for (std::size_t index = 0; index < suite.faults.size(); ++index) {
    Json &fault = report["faults"].emplace_back(problemJson(suite.faults[index]));
    fault["reproducer"] = project.reproducers[index].name;
    if (!suite.faults[index].confirms.empty())
      fault["confirms"] = suite.faults[index].confirms;
    fault["source"] = project.reproducers[index].sources.front().path;
  }
  for (const sequence::Problem &misuse : suite.misuses)
    report["misuses"].emplace_back(problemJson(misuse))["rule"] = misuse.rule;
  for (const auto &[test, file, removal, before, after] : suite.changes) {
    Json &change = report["changed"].emplace_back(Json{{"test", test}, {"before", before}, {"after", after}});
    if (!removal.empty())
      change["removed"] = removal;
  }
  for (const auto &[name, file, line, reason] : program.skipped)
    report["skipped"].push_back({{"name", name}, {"file", file}, {"line", line}, {"reason", reason}});
  for (const model::Unit &unit : program.units)
    report["sources"].push_back(unit.source);
  for (const Executable &executable : project.programs)
    report["programs"].push_back(executable.name);
  for (const TestEntry &test : project.tests)
    report["tests"].push_back({{"name", test.name},
                               {"program", test.program},
                               {"file", test.file},
                               {"first_line", test.firstLine},
                               {"last_line", test.lastLine},
                               {"statements", test.statements}});
  for (const auto &[seconds, executions, branches, inSources] : suite.progress)
    report["progress"].push_back({{"seconds", seconds},
                                  {"executions", executions},
                                  {"branches", branches},
                                  {"in_sources", inSources}});
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace allele::writer
