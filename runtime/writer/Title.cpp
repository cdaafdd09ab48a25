#include "runtime/writer/Title.h"

#include "runtime/writer/Condition.h"
#include "runtime/writer/Literals.h"
#include "runtime/writer/Requirements.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

namespace allele::writer {
namespace {

using model::CallableKind;
using model::GoalId;
using model::isSet;
using model::OutcomeKind;
using model::TypeKind;
using sequence::Observation;
using sequence::ObservedTest;
using sequence::ValueKind;

constexpr std::size_t kLongestSuite = 32;
constexpr std::size_t kLongestName = 72;
constexpr std::size_t kLongestOutcome = 24;
constexpr std::size_t kMostCommentLines = 3;
constexpr std::size_t kCommentWidth = 94;

/// As many whole words as fit.
std::string bounded(const Words &words, std::size_t width) {
  std::string text;
  for (const std::string &word : words) {
    if (text.size() + word.size() > width)
      return text.empty() ? camelCase({word.substr(0, width)}) : text;
    text += camelCase({word});
  }
  return text;
}

std::string scalarName(const model::Type &type, sequence::Bits bits) {
  if (type.kind == TypeKind::Bool)
    return bits != 0 ? "True" : "False";
  if (const model::Enumerator *enumerator = enumeratorOf(type, bits))
    return bounded(wordsOf(scopesOf(enumerator->spelling).back()), kLongestOutcome);
  if (type.isCharacter)
    return characterName(static_cast<char32_t>(sequence::toInteger(type, bits)));
  const long double value = type.kind == TypeKind::Floating
                                ? sequence::toReal(type, bits)
                                : static_cast<long double>(sequence::toInteger(type, bits));
  if (std::isnan(value))
    return "Nan";
  if (value == 0)
    return "Zero";
  const std::string sign = value < 0 ? "Minus" : "";
  if (std::isinf(value))
    return sign + "Infinity";
  if (std::fabs(value) < 10000 && value == std::trunc(value))
    return sign + std::to_string(static_cast<int>(std::fabs(value)));
  return value < 0 ? "Negative" : "Positive";
}

std::string resultName(const model::Program &program, const model::Slot &result,
                       const Observation &observation) {
  const model::Type &type = program.types[result.type];
  const model::Type &object = type.kind == TypeKind::Pointer ? program.types[type.element] : type;
  if (observation.path.empty()) {
    if (observation.kind == ValueKind::Scalar && model::isScalar(object.kind))
      return scalarName(object, observation.bits);
    if (observation.kind == ValueKind::Null)
      return "Null";
    if (observation.kind == ValueKind::SameAs)
      return "SameObject";
    if (observation.kind == ValueKind::String || observation.kind == ValueKind::Text) {
      const Words words = wordsOf(observation.bytes);
      const bool isLabel = !words.empty() && !isDigit(words[0][0]) && observation.bytes.size() > 2 &&
                           observation.bytes.size() <= kLongestOutcome / 2;
      return observation.bytes.empty() ? "EmptyText" : isLabel ? camelCase(words) : "Text";
    }
  }
  return object.name.empty() ? "NonNull" : bounded(wordsOf(scopesOf(object.name).back()), kLongestOutcome);
}

std::string outcomeOf(const model::Program &program, const ObservedTest &observed) {
  const model::Callable &callable = focusOf(program, observed);
  const sequence::NodeId focus = isSet(observed.focus) ? observed.focus : observed.test.steps.back();
  const auto record = std::ranges::find(observed.calls, focus, &sequence::CallRecord::call);
  if (record == observed.calls.end())
    return "Completes";
  if (record->threw)
    return "Throws";
  if (record->exitStatus)
    return "ExitsWith" + std::to_string(*record->exitStatus & 0xFF);
  if (callable.kind == CallableKind::Constructor)
    return "Constructs";
  const auto own = std::ranges::find(record->observations, focus, &Observation::subject);
  if (own != record->observations.end())
    return "Returns" + resultName(program, callable.result, *own);
  for (const Observation &observation : record->observations)
    if (const std::size_t dot = observation.path.rfind('.'); dot != std::string::npos)
      return "Sets" + bounded(wordsOf(observation.path.substr(dot, observation.path.find('[', dot) - dot)),
                              kLongestOutcome);
  if (!record->observations.empty())
    return "WritesOutput";
  if (observed.output && !observed.output->empty())
    return "Prints";
  if (isSet(callable.result.type) && callable.result.reference == model::Reference::None &&
      program.types[callable.result.type].kind >= TypeKind::Object)
    return "Returns" + resultName(program, callable.result, {});
  return "Completes";
}

/// The conditions of an MC/DC vector that were evaluated, with their values.
std::vector<std::pair<std::string, bool>> conditionsOf(const model::Program &program, GoalId goal) {
  const model::Outcome &outcome = program.outcomeOf(goal);
  if (outcome.kind == OutcomeKind::Branch)
    return {{outcome.text, outcome.side}};
  std::vector<std::pair<std::string, bool>> conditions;
  if (outcome.kind != OutcomeKind::Vector)
    return conditions;
  for (const model::Decision &decision : program.functions[program.goals[goal].function].decisions) {
    const auto vector =
        std::ranges::find(decision.vectors, program.goals[goal].outcome, &model::Decision::Vector::outcome);
    for (std::size_t at = 0; vector != decision.vectors.end() && at < vector->values.size(); ++at)
      if (vector->values[at] != '-')
        conditions.emplace_back(decision.conditions[at].text, vector->values[at] == 'T');
  }
  return conditions;
}

/// Leaves out what goes without saying beside the rest.
std::vector<GoalId> tellingGoals(const model::Program &program, std::vector<GoalId> goals) {
  const auto dropUnlessAlone = [&](const auto &isMinor) {
    if (!std::ranges::all_of(goals, isMinor))
      std::erase_if(goals, isMinor);
  };
  std::erase_if(goals, [&](GoalId goal) { return program.outcomeOf(goal).kind == OutcomeKind::Flag; });
  dropUnlessAlone([&](GoalId goal) { return program.outcomeOf(goal).text.empty(); });
  dropUnlessAlone([&](GoalId goal) {
    const model::Outcome &outcome = program.outcomeOf(goal);
    return outcome.kind == OutcomeKind::Vector
               ? conditionsOf(program, goal).size() < 2
               : !outcome.side && (isSwitchLabel(outcome.text) || outcome.text == "0");
  });
  // A condition on a variable of one letter tells a reader little, and a path or a pair less still.
  const auto rankOf = [&](GoalId goal) {
    if (const OutcomeKind kind = program.outcomeOf(goal).kind;
        kind == OutcomeKind::Path || kind == OutcomeKind::Pair)
      return kind == OutcomeKind::Path ? 2 : 3;
    const auto conditions = conditionsOf(program, goal);
    return conditions.empty() || isTelling(conditions.back().first) ? 0 : 1;
  };
  std::vector<GoalId> telling;
  for (const int rank : {0, 1, 2, 3})
    std::ranges::copy_if(goals, std::back_inserter(telling),
                         [&](GoalId goal) { return rankOf(goal) == rank; });
  return telling;
}

void describe(const model::Program &program, GoalId goal, std::vector<std::string> &lines) {
  const model::Outcome &outcome = program.outcomeOf(goal);
  const model::Function &function = program.functions[program.goals[goal].function];
  std::string line = placeName(function.file, outcome.line != 0 ? outcome.line : function.line) + " ";
  if (outcome.kind == OutcomeKind::Entry)
    line += " calls " + function.name;
  if (outcome.kind == OutcomeKind::Block)
    line += outcome.text.empty() ? " runs this line" : " catches the exception";
  if (outcome.kind == OutcomeKind::Vector && program.criteria.has(options::Criterion::Mcdc))
    line += " MC/DC:";
  if (outcome.kind > OutcomeKind::Probe)
    line += " " + outcome.text;
  for (const auto &[text, side] : conditionsOf(program, goal)) {
    const bool isFirst = !line.ends_with("true") && !line.ends_with("false");
    std::string code(withoutParentheses(text));
    const std::size_t room = kCommentWidth - std::min(isFirst ? line.size() : 4, kCommentWidth / 2) - 12;
    if (code.size() > room)
      code.replace(room - 3, code.size(), "...");
    const std::string clause = isSwitchLabel(text) ? (side ? " takes `" : " skips `") + code + "`"
                                                   : " `" + code + (side ? "` is true" : "` is false");
    line += isFirst ? "" : ",";
    if (!isFirst && line.size() + clause.size() > kCommentWidth)
      lines.push_back(std::exchange(line, "   "));
    line += clause;
  }
  if (std::ranges::count(lines, line) == 0)
    lines.push_back(line);
}

} // namespace

Words wordsOfFunction(const std::string &qualifiedName) {
  const std::string name = scopesOf(qualifiedName).back();
  constexpr std::string_view kOperator = "operator";
  if (!name.starts_with(kOperator) || name == kOperator || isIdentifierCharacter(name[kOperator.size()]))
    return wordsOf(name);
  static const std::map<std::string, std::string> names = {
      {"==", "Equal"},    {"!=", "NotEqual"},    {"<", "Less"},
      {">", "Greater"},   {"<=", "LessOrEqual"}, {">=", "GreaterOrEqual"},
      {"<=>", "Compare"}, {"=", "Assign"},       {"+", "Plus"},
      {"-", "Minus"},     {"*", "Star"},         {"/", "Divide"},
      {"%", "Modulo"},    {"++", "Increment"},   {"--", "Decrement"},
      {"[]", "Index"},    {"()", "Call"},        {"->", "Arrow"},
      {"!", "Not"},       {"<<", "Insert"},      {">>", "Extract"},
      {"&", "And"},       {"|", "Or"},           {"^", "Xor"},
      {"~", "Complement"}};
  const std::string symbol = name.substr(kOperator.size());
  if (const auto found = names.find(symbol); found != names.end())
    return wordsOf(found->second);
  if (const auto found = names.find(symbol.substr(0, symbol.size() - 1));
      found != names.end() && symbol.ends_with('='))
    return wordsOf(found->second + "Assign");
  return wordsOf(symbol[0] == ' ' ? "To" + symbol : name);
}

std::string placeName(const std::string &file, std::uint32_t line) {
  return std::filesystem::path(file).filename().string() + ":" + std::to_string(line);
}

Title claimTitle(const model::Program &program, const Vocabulary &vocabulary, const ObservedTest &observed,
                 std::set<std::string> &taken) {
  const model::Callable &focus = focusOf(program, observed);
  Title title;
  std::string stem;
  if (focus.kind == CallableKind::Method || focus.kind == CallableKind::Constructor) {
    const bool isMethod = focus.kind == CallableKind::Method;
    const model::Type &owner = program.types[isMethod ? focus.parameters.front().type : focus.result.type];
    const Words scopes = scopesOf(focus.name);
    title.suite = bounded(wordsOf(scopes.size() > 1 ? scopes[scopes.size() - 2] : owner.name), kLongestSuite);
    stem = isMethod ? bounded(wordsOfFunction(focus.name), kLongestSuite) : "";
  } else {
    title.suite =
        bounded(wordsOfFunction(vocabulary.withoutPrefix(scopesOf(focus.name).back())), kLongestSuite);
  }
  if (title.suite.empty() || isDigit(title.suite[0]))
    title.suite.insert(0, "Function");
  if (vocabulary.isMacro(title.suite))
    title.suite += "Test";
  stem += outcomeOf(program, observed);

  std::vector<std::string> names;
  for (const GoalId goal : tellingGoals(program, observed.purpose)) {
    if (title.comment.size() < kMostCommentLines)
      describe(program, goal, title.comment);
    // The last condition to be evaluated is the one that decides.
    for (const auto &[text, side] : conditionsOf(program, goal) | std::views::reverse)
      names.push_back(
          stem + bounded(wordsOfCondition(vocabulary.withoutPrefix(text), side), kLongestName - stem.size()));
    if (const model::Outcome &outcome = program.outcomeOf(goal); outcome.kind == OutcomeKind::Mutant)
      names.push_back(stem + (model::isSet(program.mutantOf(goal).comparison) ? "AtBoundary" : ""));
    else if (outcome.kind > OutcomeKind::Probe)
      names.push_back(stem + bounded(wordsOf(outcome.kind == OutcomeKind::Pair
                                                 ? "using " + outcome.text.substr(0, outcome.text.rfind('`'))
                                                 : outcome.region),
                                     kLongestName - stem.size()));
  }
  if (title.comment.empty() && !focus.file.empty())
    title.comment.push_back(placeName(focus.file, focus.line) + "  calls " + focus.name);
  if (names.empty())
    names.push_back(stem);

  if (const std::size_t dot = observed.name.find('.'); dot != std::string::npos)
    return {observed.name.substr(0, dot), observed.name.substr(dot + 1), title.comment};
  for (std::size_t attempt = 0;; ++attempt) {
    title.name = attempt < names.size() ? names[attempt]
                                        : names[0] + "Case" + std::to_string(attempt - names.size() + 2);
    if (!vocabulary.isMacro(title.name) && taken.insert(title.fullName()).second)
      return title;
  }
}

} // namespace allele::writer
