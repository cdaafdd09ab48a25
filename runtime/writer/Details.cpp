#include "runtime/writer/Details.h"

#include "runtime/model/CallGraph.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Report.h"
#include "runtime/writer/TestBody.h"

#include <nlohmann/json.hpp>

#include <array>

namespace allele::writer {
namespace {

using Json = nlohmann::ordered_json;
using model::FunctionId;
using model::GoalId;
using model::OutcomeKind;

/// In the order of the enumeration.
constexpr std::array kKinds = {"entry", "branch", "vector", "flag",       "block",
                               "probe", "pair",   "path",   "transition", "object"};

class DetailsWriter {
public:
  DetailsWriter(const Subject &subject, const sequence::Suite &suite)
      : subject_(subject), program_(subject.program), suite_(suite), calls_(program_) {
    for (const GoalId goal : program_.goals.ids())
      if (program_.goals[goal].kind != OutcomeKind::Flag && program_.goals[goal].kind != OutcomeKind::Probe &&
          program_.goals[goal].kind != OutcomeKind::Mutant)
        goals_.emplace(goal, goals_.size());
    for (const FunctionId id : program_.functions.ids())
      if (program_.functions[id].isUnderTest && program_.firstCopyOf(id) == id) {
        functions_.emplace(id, functions_.size());
        files_.emplace(program_.functions[id].file, 0);
      }
    std::size_t count = 0;
    for (auto &[path, place] : files_)
      place = count++;
  }

  Json write(const Project &project) const {
    Json details = {{"version", kDetailsVersion}};
    for (const char *list :
         {"files", "functions", "goals", "tests", "near_misses", "variables", "mutants", "spectra"})
      details[list] = Json::array();
    for (const auto &[path, place] : files_) {
      std::error_code unreadable;
      details["files"].push_back(
          {{"path", path},
           {"digest", std::filesystem::exists(path, unreadable) ? os::digestOf(os::readText(path)) : ""},
           {"lines", Json::array()}});
    }
    for (const model::LinkedLine &line : program_.lines)
      details["files"][files_.at(program_.functions[line.function].file)]["lines"].push_back(
          {{"line", line.number}, {"goals", placesOf(line.goals)}});
    for (const auto &[id, place] : functions_)
      details["functions"].push_back(functionOf(id));
    addDecisions(details["functions"]);
    for (const auto &[id, place] : goals_)
      details["goals"].push_back(goalOf(id));

    Json &goals = details["goals"];
    for (const TestEntry &test : project.tests) {
      for (const std::size_t goal : placesOf(test.observed->covered))
        goals[goal]["tests"].push_back(details["tests"].size());
      details["tests"].push_back(test.name);
    }
    for (const sequence::NearMiss &miss : suite_.nearMisses) {
      for (const std::size_t goal : placesOf(program_.sites[miss.site].goals))
        if (goals[goal]["tests"].empty())
          goals[goal]["near_miss"] = details["near_misses"].size();
      details["near_misses"].push_back(nearMissOf(miss));
    }
    for (const auto &[name, file, line, setters, share] : suite_.variables)
      details["variables"].push_back(
          {{"name", name}, {"file", file}, {"line", line}, {"set_by", setters}, {"share", share}});
    addMutants(project, details["mutants"]);
    for (std::size_t index = 0; index < suite_.faults.size(); ++index)
      for (const auto &[covered, fails] : suite_.faults[index].spectra)
        details["spectra"].push_back(
            {{"fault", project.reproducers[index].name}, {"fails", fails}, {"goals", placesOf(covered)}});
    return details;
  }

private:
  std::vector<std::size_t> placesOf(const std::vector<GoalId> &goals) const {
    std::vector<std::size_t> places;
    for (const GoalId goal : goals)
      if (const auto found = goals_.find(goal); found != goals_.end())
        places.push_back(found->second);
    return places;
  }

  std::size_t placeOf(FunctionId function) const { return functions_.at(program_.firstCopyOf(function)); }

  Json functionOf(FunctionId id) const {
    const model::LinkedFunction &function = program_.functions[id];
    std::set<std::size_t> callees;
    for (const FunctionId callee : calls_.calledBy(id))
      if (program_.functions[callee].isUnderTest)
        callees.insert(placeOf(callee));
    Json json = {{"name", function.name},
                 {"file", files_.at(function.file)},
                 {"line", function.line},
                 {"column", function.column},
                 {"last_line", function.lastLine},
                 {"entry", goals_.at(function.goals[0])},
                 {"calls", callees},
                 {"decisions", Json::array()},
                 {"arcs", Json::array()}};
    // The entry is node 0, and the exit is node 1.
    std::map<std::uint32_t, std::size_t> nodes;
    const auto nodeOf = [&](std::optional<std::uint32_t> condition, std::size_t otherwise) {
      return condition ? nodes.try_emplace(*condition, nodes.size() + 2).first->second : otherwise;
    };
    for (const auto &[outcome, to] : function.arcs)
      json["arcs"].push_back({{"from", nodeOf(function.outcomes[outcome].condition, 0)},
                              {"to", nodeOf(to, 1)},
                              {"goal", goals_.at(function.goals[outcome])}});
    json["complexity"] = function.arcs.empty() ? 1 : function.arcs.size() - nodes.size();
    return json;
  }

  /// The program lists the conditions of a decision together.
  void addDecisions(Json &functions) const {
    const model::Decision *current = nullptr;
    for (const model::McdcCondition &condition : program_.conditions) {
      const model::LinkedFunction &function = program_.functions[condition.function];
      const model::Decision &decision = function.decisions[condition.decision];
      Json &decisions = functions[placeOf(condition.function)]["decisions"];
      if (std::exchange(current, &decision) != &decision) {
        Json &json = decisions.emplace_back(Json{{"line", decision.line}});
        for (const auto &[text, isConstant] : decision.conditions)
          json["conditions"].push_back({{"text", text}, {"constant", isConstant}, {"pairs", Json::array()}});
        json["vectors"] = Json::array();
        for (const model::Decision::Vector &vector : decision.vectors)
          json["vectors"].push_back(goals_.at(function.goals[vector.outcome]));
      }
      for (const auto &[first, second] : condition.pairs)
        decisions.back()["conditions"][condition.condition]["pairs"].push_back(placesOf({first, second}));
    }
  }

  Json goalOf(GoalId id) const {
    const model::Goal &goal = program_.goals[id];
    const model::Outcome &outcome = program_.outcomeOf(id);
    Json json = {{"kind", kKinds[model::indexOf(goal.kind)]},
                 {"function", placeOf(goal.function)},
                 {"line", outcome.line},
                 {"region", outcome.region},
                 {"text", outcome.text},
                 {"side", outcome.side},
                 {"parents", placesOf(goal.parents)},
                 {"tests", Json::array()}};
    if (const std::optional<options::Criterion> criterion = program_.criterionOf(id))
      json["criterion"] = nameOf(*criterion);
    if (goal.kind == OutcomeKind::Pair)
      json["definition"] = definitionOf(program_, id);
    if (const auto proof = suite_.proofs.infeasible.find(id); proof != suite_.proofs.infeasible.end())
      json["infeasible"] = proof->second;
    if (!goal.origins.empty())
      json["origins"] = placesOf(goal.origins);
    if (const auto causes = suite_.causes.find(goal.vertex); causes != suite_.causes.end())
      json["causes"] = causes->second;
    return json;
  }

  void addMutants(const Project &project, Json &mutants) const {
    std::map<GoalId, std::size_t> killers;
    for (std::size_t test = 0; test < project.tests.size(); ++test)
      for (const GoalId goal : project.tests[test].observed->covered)
        if (program_.goals[goal].kind == OutcomeKind::Mutant)
          killers.emplace(goal, test);
    for (const model::LinkedMutant &mutant : program_.mutants) {
      const auto &[begin, end] = mutant.span;
      Json &json = mutants.emplace_back(
          Json{{"file", files_.at(program_.functions[program_.goals[mutant.goal].function].file)},
               {"span", {begin.line, begin.column, end.line, end.column}},
               {"kind", model::kMutantKindNames[model::indexOf(mutant.kind)]},
               {"original", mutant.original},
               {"replacement", mutant.replacement}});
      if (killers.contains(mutant.goal))
        json["killed_by"] = killers.at(mutant.goal);
      else if (suite_.proofs.infeasible.contains(mutant.goal))
        json["equivalent"] = suite_.proofs.infeasible.at(mutant.goal);
    }
  }

  Json nearMissOf(const sequence::NearMiss &miss) const {
    const Requirements needs = requirementsOf(program_, miss.closest);
    // A distance can have more digits than a double holds.
    return {{"distance", std::to_string(miss.distance)},
            {"operands", miss.operands},
            {"test",
             writeBody(program_, subject_.vocabulary, miss.closest, styleOf(program_, needs, true)).text}};
  }

  const Subject &subject_;
  const model::Program &program_;
  const sequence::Suite &suite_;
  model::CallGraph calls_;
  // Where each stands in its list.
  std::map<GoalId, std::size_t> goals_;
  std::map<FunctionId, std::size_t> functions_;
  std::map<std::string, std::size_t> files_;
};

} // namespace

std::string writeDetails(const Project &project, const Subject &subject, const sequence::Suite &suite) {
  return DetailsWriter(subject, suite).write(project).dump(-1, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

} // namespace allele::writer
