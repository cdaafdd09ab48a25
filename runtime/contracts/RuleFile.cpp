#include "runtime/contracts/RuleFile.h"

#include "runtime/contracts/UserLines.h"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <set>
#include <sstream>
#include <stdexcept>

namespace allele::contracts {
namespace {

using model::CallableId;
using model::isSet;
using model::TypeKind;

constexpr std::string_view kVersionLine = "#: Allele rules, format 1";
constexpr std::string_view kOwnLine = "#:";
constexpr std::string_view kIntroduction = R"(
#: Lines that start with "#:" are rewritten by each run; all others are yours, and your rules win.
#: To change a rule below, delete its "#:" and edit it. "NAME OPERAND plain" cancels what Allele found.
)";

enum class Subject : std::uint8_t { Pointer, Integer, AnyOperand, Callable, Struct };
enum class Argument : std::uint8_t { None, Operand, Number, Callable };

struct Syntax {
  RuleKind kind;
  std::string_view word;
  Subject subject;
  Argument argument;
};

constexpr std::array kSyntax = {
    Syntax{RuleKind::NonNull, "nonnull", Subject::Pointer, Argument::None},
    Syntax{RuleKind::CountedBy, "counted-by", Subject::Pointer, Argument::Operand},
    Syntax{RuleKind::IndexedBy, "indexed-by", Subject::Pointer, Argument::Operand},
    Syntax{RuleKind::EndOf, "end-of", Subject::Pointer, Argument::Operand},
    Syntax{RuleKind::MinElements, "min-elements", Subject::Pointer, Argument::Number},
    Syntax{RuleKind::NullTerminated, "null-terminated", Subject::Pointer, Argument::None},
    Syntax{RuleKind::AtLeast, "at-least", Subject::Integer, Argument::Number},
    Syntax{RuleKind::AtMost, "at-most", Subject::Integer, Argument::Number},
    Syntax{RuleKind::Path, "path", Subject::AnyOperand, Argument::None},
    Syntax{RuleKind::Descriptor, "descriptor", Subject::Integer, Argument::None},
    Syntax{RuleKind::Initializes, "initialized-here", Subject::Pointer, Argument::None},
    Syntax{RuleKind::Plain, "plain", Subject::AnyOperand, Argument::None},
    Syntax{RuleKind::ReleasedBy, "released-by", Subject::Callable, Argument::Callable},
    Syntax{RuleKind::Skip, "skip", Subject::Callable, Argument::None},
    Syntax{RuleKind::Handle, "handle", Subject::Struct, Argument::None},
    Syntax{RuleKind::Data, "data", Subject::Struct, Argument::None},
};

constexpr std::array<std::string_view, 4> kOrigins = {"its name", "a trial", "its declaration", "you"};

bool isAboutOperand(const Syntax &syntax) {
  return syntax.subject <= Subject::AnyOperand;
}

struct Operand {
  std::string name;
  TypeKind kind;
};

/// An operand without a name goes by its position, from 1.
std::vector<Operand> operandsOf(const model::Program &program, const Rule &owner) {
  std::vector<Operand> operands;
  const auto collect = [&](const auto &declared) {
    for (const auto &operand : declared)
      operands.push_back({operand.name.empty() ? std::to_string(operands.size() + 1) : operand.name,
                          program.types[operand.type].kind});
  };
  if (isSet(owner.type))
    collect(program.types[owner.type].fields);
  else
    collect(program.callables[owner.callable].parameters);
  return operands;
}

std::string asWord(const std::string &name) {
  if (name.find_first_of(" \"#") == std::string::npos)
    return name;
  std::ostringstream quoted;
  quoted << std::quoted(name);
  return quoted.str();
}

std::vector<std::string> splitWords(const std::string &line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> std::ws && stream.peek() != '#' && stream >> std::quoted(word);)
    words.push_back(word);
  return words;
}

class LineParser {
public:
  LineParser(const model::Program &program, std::vector<std::string> words)
      : program_(program), words_(std::move(words)) {
    for (const Syntax &syntax : kSyntax) {
      const std::size_t position = isAboutOperand(syntax) ? 2 : 1;
      if (words_.size() == position + 1 + (syntax.argument != Argument::None) &&
          words_[position] == syntax.word)
        syntax_ = &syntax;
    }
    if (!syntax_) {
      std::string known;
      for (const Syntax &syntax : kSyntax)
        known += ' ' + std::string(syntax.word);
      throw std::invalid_argument("expected NAME [OPERAND] RULE [VALUE], where RULE is one of" + known);
    }
    if (syntax_->argument == Argument::Number) {
      const std::string &text = words_.back();
      const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number_);
      if (error != std::errc() || end != text.data() + text.size())
        throw std::invalid_argument('"' + text + "\" is not a whole number");
    }
  }

  /// One for each overload or struct that the line fits.
  std::vector<Rule> rules() const {
    std::vector<Rule> rules;
    const auto consider = [&](Rule rule) {
      rule.kind = syntax_->kind;
      rule.origin = Origin::User;
      rule.value = number_;
      if (complete(rule))
        rules.push_back(rule);
    };
    for (const CallableId id : program_.callables.ids())
      if (syntax_->subject != Subject::Struct && isSubjects(program_.callables[id].kind) &&
          program_.callables[id].name == words_[0])
        consider({.callable = id});
    for (const model::TypeId id : program_.types.ids())
      if (syntax_->subject != Subject::Callable && syntax_->kind != RuleKind::Initializes &&
          program_.types[id].kind == TypeKind::Struct && program_.types[id].name == words_[0])
        consider({.type = id});
    return rules;
  }

private:
  bool complete(Rule &rule) const {
    if (syntax_->argument == Argument::Callable) {
      const auto releaser = std::ranges::find_if(program_.callables, [&](const model::Callable &callable) {
        return callable.name == words_.back() && callable.parameters.size() == 1;
      });
      rule.value = releaser - program_.callables.begin();
      return releaser != program_.callables.end();
    }
    if (!isAboutOperand(*syntax_))
      return true;

    const std::vector<Operand> operands = operandsOf(program_, rule);
    const auto find = [&](const std::string &name) -> std::size_t {
      return std::ranges::find(operands, name, &Operand::name) - operands.begin();
    };
    rule.operand = find(words_[1]);
    if (rule.operand == operands.size() || !fits(operands[rule.operand].kind))
      return false;
    if (syntax_->argument != Argument::Operand)
      return rule.kind != RuleKind::Initializes || rule.operand == 0;
    const std::size_t other = find(words_.back());
    rule.value = static_cast<std::int64_t>(other);
    return other != operands.size() && other != rule.operand &&
           (rule.kind != RuleKind::EndOf || operands[other].kind == TypeKind::Pointer);
  }

  bool fits(TypeKind kind) const {
    if (syntax_->subject == Subject::Pointer)
      return kind == TypeKind::Pointer || kind == TypeKind::Array;
    return syntax_->subject != Subject::Integer || kind == TypeKind::Integer || kind == TypeKind::Enum;
  }

  const model::Program &program_;
  std::vector<std::string> words_;
  const Syntax *syntax_ = nullptr;
  std::int64_t number_ = 0;
};

} // namespace

RuleFile parseRules(const model::Program &program, std::string_view text, const std::string &fileName) {
  RuleFile file;
  readUserLines(text, fileName, kVersionLine, [&](const std::string &line, const std::string &place) {
    if (line.starts_with(kOwnLine))
      return;
    file.userText += line + '\n';
    std::vector<std::string> words = splitWords(line);
    if (words.empty())
      return;
    const std::vector<Rule> rules = LineParser(program, std::move(words)).rules();
    file.rules.insert(file.rules.end(), rules.begin(), rules.end());
    if (rules.empty())
      file.warnings.push_back(place + "nothing in the subject has these names and a type that fits the rule");
  });
  return file;
}

std::string spellRule(const model::Program &program, const Rule &rule) {
  const Syntax &syntax = *std::ranges::find(kSyntax, rule.kind, &Syntax::kind);
  const std::vector<Operand> operands = operandsOf(program, rule);
  std::string text =
      asWord(isSet(rule.type) ? program.types[rule.type].name : program.callables[rule.callable].name);
  if (isAboutOperand(syntax))
    text += ' ' + operands[rule.operand].name;
  text += ' ' + std::string(syntax.word);
  if (syntax.argument == Argument::Operand)
    text += ' ' + operands[rule.value].name;
  else if (syntax.argument == Argument::Number)
    text += ' ' + std::to_string(rule.value);
  else if (syntax.argument == Argument::Callable)
    text += ' ' + asWord(program.callables[static_cast<CallableId>(rule.value)].name);
  return text;
}

std::string printRules(const model::Program &program, const RuleFile &user, std::span<const Rule> all) {
  std::set<std::string> lines;
  for (const Rule &rule : all) {
    const bool isSubjectsOwn = isSet(rule.type) ? !program.types[rule.type].definedIn.empty() &&
                                                      !program.types[rule.type].name.empty()
                                                : isSubjects(program.callables[rule.callable].kind);
    if (rule.origin != Origin::User && isSubjectsOwn)
      lines.insert(spellRule(program, rule) + "  # from " +
                   std::string(kOrigins[static_cast<int>(rule.origin)]));
  }
  std::string text = std::string(kVersionLine) + std::string(kIntroduction) + user.userText;
  for (const std::string &line : lines)
    text += std::string(kOwnLine) + ' ' + line + '\n';
  return text;
}

} // namespace allele::contracts
