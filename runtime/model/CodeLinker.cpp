#include "runtime/model/Linker.h"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

namespace allele::model {
namespace {

using options::Criterion;

constexpr std::size_t kMostCombinedConditions = 32;

template <class T>
void addOnce(std::vector<T> &items, T item) {
  if (std::ranges::find(items, item) == items.end())
    items.push_back(item);
}

/// llvm-cov's rule: the results differ, and of the conditions that both vectors evaluate only this one does.
bool showsIndependence(const Decision::Vector &first, const Decision::Vector &second, std::size_t condition) {
  for (std::size_t index = 0; index < first.values.size(); ++index) {
    const bool differs = first.values[index] != '-' && second.values[index] != '-' &&
                         first.values[index] != second.values[index];
    if (differs != (index == condition))
      return false;
  }
  return first.result != second.result;
}

std::string placeOf(const Function &function) {
  return function.file + ':' + std::to_string(function.line) + ':' + std::to_string(function.column) + ' ';
}

/// What names each outcome among all the copies of its function.
std::vector<std::string> outcomeKeys(const Function &function) {
  std::vector<std::string> keys;
  std::size_t flags = 0;
  for (const Outcome &outcome : function.outcomes) {
    if (outcome.kind == OutcomeKind::Branch)
      keys.push_back(outcome.region + (outcome.side ? " true" : " false"));
    else if (outcome.kind >= OutcomeKind::Block)
      keys.push_back(outcome.region);
    else
      keys.push_back(outcome.kind == OutcomeKind::Flag ? "flag " + std::to_string(flags++) : "entry");
  }
  for (const Decision &decision : function.decisions)
    for (const Decision::Vector &vector : decision.vectors)
      keys[vector.outcome] = decision.region + ' ' + vector.values;
  return keys;
}

class CodeLinker {
public:
  CodeLinker(Program &program, const LinkSettings &settings) : program_(program) {
    for (const std::filesystem::path &path : settings.excluded)
      excluded_.push_back(std::filesystem::canonical(path));
  }

  void add(const Function &function, LinkInput::Placement placement) {
    const bool isRepeat = function.isEmitted ? !placed_.insert(placement.counters).second
                                             : !unemitted_.insert(function.key).second;
    if (isRepeat)
      return;
    const FunctionId id = program_.functions.add({function, {}, kNo<VertexId>, isUnderTest(function.file)});
    addGoals(id);
    if (program_.functions[id].isUnderTest) {
      addConditions(id);
      addLines(id);
    }
    if (function.isEmitted)
      place(id, placement);
    if (program_.functions[id].isUnderTest && isSet(placement.switches))
      addMutants(id, placement);
  }

  /// After all other goals have their vertices.
  void addGoalsOfMutants() {
    for (std::size_t index = 0; index < program_.mutants.size(); ++index) {
      LinkedMutant &mutant = program_.mutants[index];
      const GoalId parent = program_.functions[ownersOfMutants_[index]].goals[mutant.outcome];
      mutant.goal =
          program_.goals.add({.kind = OutcomeKind::Mutant,
                              .function = ownersOfMutants_[index],
                              .outcome = static_cast<std::uint32_t>(program_.derivedOutcomes.size()),
                              .parents = {parent},
                              .vertex = program_.goals[parent].vertex,
                              .isDerived = true});
      program_.derivedOutcomes.push_back(
          {.kind = OutcomeKind::Mutant, .line = mutant.span.begin.line, .text = describe(mutant)});
    }
  }

  void add(const Class &record) {
    if (!classes_.insert(record.key).second)
      return;
    LinkedClass &linked = program_.classes.emplace_back(LinkedClass{record, {}, isUnderTest(record.file)});
    for (const TypeId id : program_.types.ids())
      if (const Type &type = program_.types[id];
          type.line == record.line && type.size == record.size &&
          (type.definedIn == record.file || type.name == bareNameOf(record.name)))
        linked.types.push_back(id);
  }

  void finish() {
    for (LinkedCallable &callable : program_.callables)
      if (isSubjects(callable.kind))
        callable.isUnderTest = isUnderTest(
            isSet(callable.function) ? program_.functions[callable.function].file : callable.file);
    std::erase_if(program_.skipped, [&](const Skipped &skipped) { return !isUnderTest(skipped.file); });
    for (auto &[file, lines] : lines_)
      for (auto &[number, line] : lines)
        program_.lines.push_back(std::move(line));
  }

private:
  bool isUnderTest(const std::string &file) {
    const auto [entry, isNew] = isUnderTest_.try_emplace(file);
    if (isNew)
      entry->second = std::ranges::none_of(excluded_, [real = std::filesystem::weakly_canonical(file)](
                                                          const auto &path) { return liesIn(real, path); });
    return entry->second;
  }

  /// The lines of a lambda are its own, but for the first.
  void addLines(FunctionId id) {
    const LinkedFunction &function = program_.functions[id];
    for (const Line &own : function.lines) {
      const auto claimOf = [&](const Function &holder) { return own.number > holder.line ? holder.line : 0; };
      LinkedLine &line = lines_[function.file][own.number];
      if (!isSet(line.function) || claimOf(function) > claimOf(program_.functions[line.function]))
        line = {program_.firstCopyOf(id), own.number, {}};
      if (claimOf(function) == claimOf(program_.functions[line.function]))
        for (const std::uint32_t outcome : own.outcomes)
          addOnce(line.goals, function.goals[outcome]);
    }
  }

  void addMutants(FunctionId id, LinkInput::Placement placement) {
    const LinkedFunction &function = program_.functions[id];
    for (std::size_t index = 0; index < function.mutants.size(); ++index) {
      const Mutant &mutant = function.mutants[index];
      const auto [entry, isNew] = mutants_.try_emplace(idOf(function.file, mutant), program_.mutants.size());
      if (isNew) {
        program_.mutants.push_back(
            {mutant,
             kNo<GoalId>,
             {},
             mutant.site ? static_cast<SiteId>(indexOf(placement.sites) + *mutant.site) : kNo<SiteId>});
        ownersOfMutants_.push_back(id);
      }
      program_.mutants[entry->second].copies.push_back(
          {placement.switches, static_cast<SwitchId>(indexOf(placement.switches) + 1 + index),
           placement.counters});
    }
  }

  OutcomeKind kindOf(const LinkedFunction &function, const Outcome &outcome) const {
    if (!function.isUnderTest)
      return OutcomeKind::Flag;
    const bool isOff = outcome.kind == OutcomeKind::Pair && !program_.criteria.has(Criterion::DefUse);
    return isOff ? OutcomeKind::Probe : outcome.kind;
  }

  void addGoals(FunctionId id) {
    LinkedFunction &function = program_.functions[id];
    const std::string place = placeOf(function);
    const std::vector<std::string> keys = outcomeKeys(function);
    for (std::uint32_t index = 0; index < keys.size(); ++index) {
      const auto [entry, isNew] = goals_.try_emplace(place + keys[index]);
      if (isNew)
        entry->second = program_.goals.add(
            {.kind = kindOf(function, function.outcomes[index]), .function = id, .outcome = index});
      function.goals.push_back(entry->second);
    }
    for (std::uint32_t index = 0; index < keys.size(); ++index) {
      Goal &goal = program_.goals[function.goals[index]];
      for (const std::uint32_t parent : function.outcomes[index].parents)
        addOnce(goal.parents, function.goals[parent]);
      for (const std::uint32_t origin : function.outcomes[index].origins)
        addOnce(goal.origins, function.goals[origin]);
    }
  }

  void addCombinations(const LinkedFunction &function, const Decision &decision) {
    if (decision.lacksVectors || decision.conditions.size() > kMostCombinedConditions)
      program_.oversized.push_back(
          {Criterion::Conditions, function.file, decision.line,
           "a decision of " + std::to_string(decision.conditions.size()) + " conditions"});
    else if (!std::ranges::all_of(decision.conditions, &Decision::Condition::isConstant))
      for (const Decision::Vector &vector : decision.vectors)
        program_.goals[function.goals[vector.outcome]].isCombination = vector.isPossible;
  }

  void addConditions(FunctionId id) {
    const LinkedFunction &function = program_.functions[id];
    for (std::uint32_t index = 0; index < function.decisions.size(); ++index) {
      const Decision &decision = function.decisions[index];
      if (!decisions_.insert(placeOf(function) + decision.region).second)
        continue;
      if (program_.criteria.has(Criterion::Conditions))
        addCombinations(function, decision);
      for (std::uint32_t condition = 0; condition < decision.conditions.size(); ++condition) {
        if (decision.conditions[condition].isConstant)
          continue;
        McdcCondition linked{.function = id, .decision = index, .condition = condition};
        for (const Decision::Vector &first : decision.vectors)
          for (const Decision::Vector &second : decision.vectors)
            if (first.result && showsIndependence(first, second, condition))
              linked.pairs.emplace_back(function.goals[first.outcome], function.goals[second.outcome]);
        program_.conditions.push_back(std::move(linked));
      }
    }
  }

  void place(FunctionId id, LinkInput::Placement placement) {
    const LinkedFunction &function = program_.functions[id];
    const auto siteId = [&](std::size_t index) {
      return static_cast<SiteId>(indexOf(placement.sites) + index);
    };
    for (std::size_t index = 0; index < function.sites.size(); ++index)
      program_.sites[siteId(index)] = {function.sites[index], id, {}};
    for (std::size_t index = 0; index < function.outcomes.size(); ++index) {
      const GoalId goal = function.goals[index];
      const auto counter = static_cast<CounterId>(indexOf(placement.counters) + index);
      program_.goals[goal].counters.push_back(counter);
      program_.goalOfCounter[counter] = goal;
      if (const auto site = function.outcomes[index].site) {
        program_.goals[goal].sites.push_back(siteId(*site));
        program_.sites[siteId(*site)].goals.push_back(goal);
      }
    }
  }

  Program &program_;
  std::vector<std::filesystem::path> excluded_;
  std::unordered_map<std::string, bool> isUnderTest_;
  std::map<std::string, std::map<std::uint32_t, LinkedLine>> lines_;
  std::unordered_set<CounterId> placed_;
  std::unordered_set<std::string> unemitted_;
  std::unordered_map<std::string, GoalId> goals_;
  std::unordered_set<std::string> decisions_;
  std::unordered_set<std::string> classes_;
  std::unordered_map<std::uint64_t, std::size_t> mutants_;
  std::vector<FunctionId> ownersOfMutants_;
};

void checkProbes(const LinkInput &unit, options::Criteria criteria) {
  for (const Criterion criterion : options::kProbedCriteria)
    if (const std::string name(nameOf(criterion));
        criteria.has(criterion) && !unit.code.probed.has(criterion) && !unit.code.functions.empty())
      throw std::runtime_error(unit.code.functions.front().file + " has no probes for --criteria " + name +
                               "; compile it with that word in " + options::kCriteriaVariable);
}

void linkGraph(const std::vector<LinkInput> &units, Program &program) {
  std::vector<const Graph *> graphs;
  graphs.reserve(units.size());
  for (const LinkInput &unit : units)
    graphs.push_back(&unit.code.graph);
  program.graph = merge(graphs);

  std::unordered_map<std::string_view, VertexId> vertices;
  for (const VertexId id : program.graph.vertices.ids())
    vertices.emplace(program.graph.vertices[id].key, id);
  for (LinkedFunction &function : program.functions)
    if (const auto found = vertices.find(function.key); found != vertices.end())
      function.vertex = found->second;
  for (Goal &goal : program.goals) {
    const LinkedFunction &function = program.functions[goal.function];
    const std::optional<std::uint32_t> condition = function.outcomes[goal.outcome].condition;
    const auto found = condition ? vertices.find(conditionKey(function.key, *condition)) : vertices.end();
    goal.vertex = found == vertices.end() ? function.vertex : found->second;
  }
}

void tieCallablesToFunctions(Program &program) {
  std::unordered_map<std::string_view, FunctionId> byKey;
  std::map<std::pair<std::string_view, std::uint32_t>, FunctionId> byPlace;
  for (const FunctionId id : program.functions.ids()) {
    const LinkedFunction &function = program.functions[id];
    if (function.isEmitted) {
      byKey.emplace(function.key, id);
      byPlace.emplace(std::pair<std::string_view, std::uint32_t>(function.file, function.line), id);
    }
  }
  for (LinkedCallable &callable : program.callables) {
    if (!isSubjects(callable.kind))
      continue;
    auto found = byKey.find(callable.symbol + '@' + program.units[callable.unit].source);
    if (found == byKey.end())
      found = byKey.find(callable.symbol);
    if (found != byKey.end())
      callable.function = found->second;
    // A constructor has two symbols, and only one of them has the body.
    else if (const auto near = byPlace.find({callable.file, callable.line}); near != byPlace.end())
      callable.function = near->second;
  }
}

} // namespace

void linkCode(const std::vector<LinkInput> &units, const LinkSettings &settings, Program &program) {
  program.goalOfCounter.rows.assign(settings.counterCount, kNo<GoalId>);
  program.sites.rows.resize(settings.siteCount);
  program.criteria = settings.criteria;
  for (const LinkInput &unit : units)
    checkProbes(unit, settings.criteria);
  CodeLinker linker(program, settings);
  // Emitted copies go first, so that a goal's first copy is one with probes wherever there is one.
  for (const bool isEmitted : {true, false})
    for (const LinkInput &unit : units)
      for (std::size_t index = 0; index < unit.code.functions.size(); ++index)
        if (unit.code.functions[index].isEmitted == isEmitted)
          linker.add(unit.code.functions[index], unit.placements[index]);

  if (settings.criteria.has(Criterion::State) || settings.criteria.has(Criterion::Object))
    for (const LinkInput &unit : units)
      for (const Class &record : unit.code.classes)
        linker.add(record);

  std::set<std::string> undefined;
  for (const LinkInput &unit : units)
    for (std::size_t index = 0; index < unit.code.imports.size(); ++index)
      if (unit.isUndefined[index] && undefined.insert(unit.code.imports[index].symbol).second)
        program.undefined.push_back(unit.code.imports[index]);

  linkGraph(units, program);
  linker.addGoalsOfMutants();
  tieCallablesToFunctions(program);
  linker.finish();
}

} // namespace allele::model
