#include "driver/report/Explanation.h"

#include "driver/project/Subject.h"
#include "runtime/writer/Condition.h"
#include "runtime/writer/Words.h"

#include <fmt/format.h>

#include <ranges>

namespace allele::report {
namespace {

std::string textOf(const Json &value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string placeOf(const Json &path, const Json &line) {
  return project::shownPath(textOf(path)) + ":" + textOf(line);
}

} // namespace

Explainer::Explainer(const Results &results)
    : results_(results), files_(results.details().at("files").size()) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    for (const Json &line : results.file(file).at("lines"))
      files_[file][line.at("line")].counted = &line;
    for (const std::size_t place : results.goalsOfFile(file))
      if (const Json &goal = results.goal(place); !results.isCovered(place) && goal.at("kind") != "vector") {
        Line &line = files_[file][goal.at("line")];
        (goal.contains("criterion") ? line.furtherGoals : line.openGoals).push_back(place);
      }
  }
  std::size_t caller = 0;
  for (const Json &function : results.details().at("functions")) {
    for (const Json &decision : function.at("decisions"))
      files_.at(function.at("file"))[decision.at("line")].decisions.push_back(&decision);
    for (const std::size_t callee : function.at("calls"))
      callers_.emplace(callee, caller);
    ++caller;
  }
  for (const Json &skipped : results.report().at("skipped"))
    skipReasons_[{skipped.at("file"), skipped.at("name")}] = skipped.at("reason");
}

bool Explainer::isInReach(std::size_t place) const {
  const Json &parents = results_.goal(place).at("parents");
  return parents.empty() || results_.oppositeOf(place).at("hits") != 0 ||
         std::any_of(parents.begin(), parents.end(),
                     [&](const Json &parent) { return results_.isCovered(parent); });
}

/// The nearest open goal on the way there that some test comes up to.
std::size_t Explainer::findBlocker(std::size_t goal) const {
  std::vector<std::size_t> order = {goal};
  std::set<std::size_t> seen = {goal};
  for (std::size_t next = 0; next < order.size(); ++next) {
    if (isInReach(order[next]) || results_.goal(order[next]).contains("infeasible"))
      return order[next];
    for (const std::size_t parent : results_.goal(order[next]).at("parents"))
      if (seen.insert(parent).second)
        order.push_back(parent);
  }
  return goal;
}

std::set<std::uint32_t> Explainer::frontierOf(std::size_t file) const {
  std::set<std::uint32_t> lines;
  for (const auto &[number, line] : files_.at(file))
    if (const auto isNear = [&](std::size_t goal) { return isInReach(goal); };
        std::ranges::any_of(line.openGoals, isNear) || std::ranges::any_of(line.furtherGoals, isNear))
      lines.insert(number);
  return lines;
}

std::optional<std::string> Explainer::explain(std::size_t file, std::uint32_t number) const {
  const auto found = files_.at(file).find(number);
  if (found == files_[file].end())
    return std::nullopt;
  const Line &line = found->second;
  const std::string place = placeOf(results_.file(file).at("path"), number);
  const bool hasRun = line.counted && line.counted->at("hits") != 0;
  std::vector<std::size_t> open = line.openGoals;
  if (open.empty() && !hasRun && line.counted)
    open = line.counted->at("goals").get<std::vector<std::size_t>>();

  std::vector<std::string> parts;
  std::set<std::size_t> told;
  for (const std::size_t goal : open)
    if (const std::size_t blocker = findBlocker(goal); told.insert(blocker).second)
      parts.push_back(
          (results_.goal(blocker).at("line") == number ? "" : place + "  is never reached, because:\n") +
          explainGoal(blocker));
  // A condition that lacks a side has no pair either, which goes without saying.
  for (const Json *decision : open.empty() ? line.decisions : std::vector<const Json *>())
    if (std::string text = explainDecision(*decision, place); !text.empty())
      parts.push_back(std::move(text));
  if (open.empty() && !line.furtherGoals.empty())
    parts.push_back(explainFurther(line.furtherGoals, place));
  if (!parts.empty())
    return writer::join(parts, "\n");
  if (!hasRun)
    return place + "  is never reached: no path leads there, or the compiler made no code for it\n";
  Json tests = Json::array();
  for (const Json &goal : line.counted->at("goals"))
    tests.insert(tests.end(), results_.goal(goal).at("tests").begin(), results_.goal(goal).at("tests").end());
  return place + "  is covered" + (tests.empty() ? "" : ", as by " + shortestOf(tests)) + "\n";
}

std::string Explainer::headingOf(std::size_t place) const {
  const Json &goal = results_.goal(place);
  const Json &function = results_.function(goal.at("function"));
  const std::string name = function.at("name");
  const std::string text = goal.at("text");
  const std::string start = placeOf(results_.file(function.at("file")).at("path"), goal.at("line")) + "  ";
  if (goal.at("kind") == "entry")
    return start + name + " is never called\n";
  if (goal.at("kind") == "block")
    return start +
           (text.empty() ? "what comes before never goes on to here" : "this handler catches nothing") +
           ", in " + name + "\n";
  const bool side = goal.at("side");
  if (writer::isSwitchLabel(text))
    return fmt::format("{}`{}` is {} taken, in {}\n", start, text, side ? "never" : "always", name);
  return fmt::format("{}`{}` is never {}, in {}\n", start, text, side, name);
}

std::string Explainer::explainGoal(std::size_t place) const {
  const Json &goal = results_.goal(place);
  if (goal.contains("infeasible"))
    return headingOf(place) + "  It is infeasible: " + textOf(goal["infeasible"]) + "\n";
  return headingOf(place) +
         (goal.at("kind") == "entry" ? explainEntry(goal) : explainClosest(place) + explainCauses(goal));
}

std::string Explainer::explainEntry(const Json &goal) const {
  constexpr std::size_t kMostCallers = 5;
  const Json &function = results_.function(goal.at("function"));
  std::string text;
  if (const auto skipped =
          skipReasons_.find({results_.file(function.at("file")).at("path"), function.at("name")});
      skipped != skipReasons_.end())
    text += "  Tests cannot call it: " + skipped->second + "\n";
  const auto [first, end] = callers_.equal_range(goal.at("function"));
  for (const auto &[callee, place] : std::ranges::subrange(first, end) | std::views::take(kMostCallers)) {
    const Json &caller = results_.function(place);
    text += fmt::format("  {} could call it, at {}, and {}\n", textOf(caller.at("name")),
                        placeOf(results_.file(caller.at("file")).at("path"), caller.at("line")),
                        results_.isCovered(caller.at("entry")) ? "runs" : "is never called either");
  }
  return text.empty() ? "  Nothing else calls it, and no test that calls it has ended well\n" : text;
}

std::string Explainer::explainClosest(std::size_t place) const {
  const Json &goal = results_.goal(place);
  if (goal.contains("near_miss")) {
    const Json &miss = results_.at("near_misses", goal.at("near_miss"));
    const std::vector<std::string> operands = miss.at("operands");
    const std::string seen = operands.size() == 2   ? ", comparing " + operands[0] + " with " + operands[1]
                             : operands.size() == 1 ? ", with the value " + operands[0]
                                                    : "";
    std::string body = "\n" + textOf(miss.at("test"));
    body.pop_back();
    return "  The closest test is at a distance of " + textOf(miss.at("distance")) + seen + ":" +
           writer::replaceAll(body, "\n", "\n    ") + "\n";
  }
  Json tests = results_.oppositeOf(place).at("tests");
  for (const Json &parent : goal.at("parents"))
    if (tests.empty())
      tests = results_.goal(parent).at("tests");
  return tests.empty() ? "" : "  No distance is known. The closest test is " + shortestOf(tests) + "\n";
}

std::string Explainer::explainCauses(const Json &goal) const {
  std::string text;
  for (const Json &cause : goal.value("causes", Json::array())) {
    const Json &variable = results_.at("variables", cause.at(0));
    const std::vector<std::string> setters = variable.at("set_by");
    text += fmt::format("    {:3.0f}%  {}", 100 * cause.at(1).get<double>(), textOf(variable.at("name")));
    if (!textOf(variable.at("file")).empty())
      text += "  " + placeOf(variable.at("file"), variable.at("line"));
    if (!setters.empty() && setters[0] != textOf(variable.at("name")))
      text += "  set by " + writer::join(setters);
    text += "\n";
  }
  return text.empty() ? "" : "  It is controlled by:\n" + text;
}

std::string Explainer::explainDecision(const Json &decision, const std::string &place) const {
  const Json &conditions = decision.at("conditions");
  const auto missingOf = [&](const Json &pair) {
    return std::count_if(pair.begin(), pair.end(),
                         [&](const Json &vector) { return !results_.isCovered(vector); });
  };
  const auto isInfeasible = [&](const Json &vector) { return results_.goal(vector).contains("infeasible"); };
  const auto runOf = [&](const Json &vector) {
    const std::string values = results_.goal(vector).at("text");
    std::vector<std::string> clauses;
    for (std::size_t index = 0; index < values.size(); ++index)
      if (values[index] != '-')
        clauses.push_back(
            fmt::format("`{}` is {}", textOf(conditions.at(index).at("text")), values[index] == 'T'));
    return "run where " + writer::join(clauses) +
           (isInfeasible(vector) ? ", which is infeasible: " + textOf(results_.goal(vector)["infeasible"])
                                 : "") +
           "\n";
  };
  std::string text;
  for (const Json &vector : decision.at("vectors"))
    if (results_.goal(vector).contains("criterion") && !results_.isCovered(vector))
      text += place + "  conditions: there is no " + runOf(vector);
  for (const Json &condition : conditions) {
    const Json &pairs = condition.at("pairs");
    const auto nearest = std::ranges::min_element(pairs, {}, [&](const Json &pair) {
      return std::pair(std::ranges::any_of(pair, isInfeasible), missingOf(pair));
    });
    if (condition.at("constant") || (nearest != pairs.end() && missingOf(*nearest) == 0))
      continue;
    text +=
        fmt::format("{}  MC/DC: `{}` is not shown to decide alone\n", place, textOf(condition.at("text")));
    if (nearest == pairs.end())
      text += "  No two evaluations could show that\n";
    for (const Json &vector : nearest == pairs.end() ? Json::array() : *nearest)
      if (!results_.isCovered(vector))
        text += "  It needs a " + runOf(vector);
  }
  return text;
}

std::string Explainer::explainFurther(const std::vector<std::size_t> &goals, const std::string &place) const {
  std::string text;
  std::size_t paths = 0;
  for (const std::size_t open : goals) {
    const Json &goal = results_.goal(open);
    if (goal.at("kind") == "path") {
      ++paths;
      continue;
    }
    text += fmt::format("{}  {}: no test shows this: {}\n", place, textOf(goal.at("criterion")),
                        textOf(goal.at("text")));
    const Json origins = goal.value("origins", Json::array());
    const auto isCovered = [&](const Json &origin) { return results_.isCovered(origin); };
    text += origins.empty() || std::any_of(origins.begin(), origins.end(), isCovered)
                ? explainClosest(open)
                : "  It needs this first: " + headingOf(origins.front());
  }
  if (paths != 0)
    text += fmt::format(
        "{}  path: {} more would complete the basis, but each that a test took was a combination of "
        "the others. Some conditions may always go together\n",
        place, paths);
  return text;
}

std::string Explainer::shortestOf(const Json &tests) const {
  const auto testAt = [&](std::size_t place) -> const Json & {
    return results_.report().at("tests").at(place);
  };
  const Json &test =
      testAt(std::ranges::min(tests.get<std::vector<std::size_t>>(), {}, [&](std::size_t place) {
        return testAt(place).at("last_line").get<int>() - testAt(place).at("first_line").get<int>();
      }));
  return textOf(test.at("name")) + " (" +
         placeOf((results_.folder() / textOf(test.at("file"))).string(), test.at("first_line")) + ")";
}

} // namespace allele::report
