#include "runtime/writer/Scope.h"

#include "runtime/writer/SourceText.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::TypeKind;
using sequence::NodeId;

/// A parameter's or a field's name as a variable's: no decoration, and no capital that a macro might have.
std::string variableName(std::string name) {
  if (name.starts_with("m_"))
    name.erase(0, 2);
  name.erase(0, name.find_first_not_of('_'));
  name.erase(name.find_last_not_of('_') + 1);
  if (name.empty() || isDigit(name[0]) || !std::ranges::all_of(name, isIdentifierCharacter))
    return "";
  return name[0] >= 'a' ? name : snakeCase(wordsOf(name));
}

/// The noun of a type's name: "document" for PDFDocument, "stream" for io_stream_s.
std::string nounOf(const model::Type &type) {
  Words words = wordsOf(scopesOf(type.name).back());
  while (!words.empty() && (words.back().size() == 1 || isDigit(words.back()[0])))
    words.pop_back();
  return words.empty() ? "" : snakeCase({words.back()});
}

} // namespace

Scope::Scope(const model::Program &program, const Vocabulary &vocabulary,
             const sequence::ObservedTest &observed, const Style &style)
    : program(program), vocabulary(vocabulary), test(observed.test), style(style),
      usage(program, vocabulary, observed), literals(style.language, includes) {
  values.rows.resize(test.nodes.size());
}

std::string Scope::claim(const Words &wishes) {
  const auto allowed = std::ranges::find_if(
      wishes, [&](const std::string &wish) { return !wish.empty() && !vocabulary.isReserved(wish); });
  const std::string stem = allowed != wishes.end() ? *allowed : wishes.back();
  std::string name = stem;
  for (int number = 2; vocabulary.isReserved(name) || !names_.insert(name).second; ++number)
    name = stem + (isDigit(stem.back()) ? "_" : "") + std::to_string(number);
  return name;
}

std::string Scope::claimFor(NodeId id, const std::string &fallback) {
  const bool isRecord = model::isSet(test[id].type) &&
                        (typeOf(id).kind == TypeKind::Struct || typeOf(id).kind == TypeKind::Object);
  Words wishes;
  std::vector<Use> uses = usage.usesOf(id);
  for (std::size_t at = 0; at < uses.size(); ++at) {
    const Use use = uses[at];
    const std::string name = use.isReceiver() ? "" : variableName(use.name);
    const model::Type &wanted = program.types[use.type];
    const bool isDerived =
        use.passing != Passing::Part && use.type != test[id].type && wanted.element != test[id].type;
    if (isRecord && (use.isReceiver() || isDerived))
      wishes.push_back(nounOf(typeOf(id)));
    if (name.size() > (isRecord ? 1 : 0))
      wishes.push_back(name);
    // What a call left in a pointer is named after what receives it later.
    if (test[use.user].kind == sequence::NodeKind::Output && use.index == 1)
      uses.insert(uses.end(), usage.usesOf(use.user).begin(), usage.usesOf(use.user).end());
  }
  if (isRecord || (model::isSet(test[id].type) && typeOf(id).kind == TypeKind::Enum))
    wishes.push_back(nounOf(typeOf(id)));
  // An object has the first claim to the name of its class.
  if (!isRecord)
    std::erase_if(wishes, [&](const std::string &wish) {
      return std::ranges::any_of(test.steps, [&](NodeId step) {
        return model::isSet(test[step].type) && typeOf(step).kind == TypeKind::Object &&
               nounOf(typeOf(step)) == wish;
      });
    });
  wishes.push_back(fallback);
  return claim(wishes);
}

void Scope::add(const std::string &statement) {
  statements_.push_back(statement.ends_with("{}") && statement.starts_with("try ") ? statement
                                                                                   : statement + ";");
}

void Scope::addAssertion(const std::string &macro, const std::vector<std::string> &arguments) {
  std::vector<std::string> guarded;
  std::ranges::transform(arguments, std::back_inserter(guarded), asMacroArgument);
  add(macro + "(" + join(guarded, ", ") + ")");
  ++assertionCount_;
}

void Scope::addOwner(const std::string &statement) {
  firstOwner_ = firstOwner_.value_or(statements_.size());
  add(statement);
}

void Scope::addStorage(const std::string &statement) {
  const std::size_t at = firstOwner_ ? (*firstOwner_)++ : statements_.size();
  statements_.insert(statements_.begin() + static_cast<std::ptrdiff_t>(at), statement + ";");
}

std::string Scope::addressOf(NodeId id) {
  const Value &value = values[id];
  if (!value.isObject())
    return value.text;
  if (!vocabulary.overloadsAddress(value.type))
    return "&" + value.text;
  includes.insert("<memory>");
  return "std::addressof(" + value.text + ")";
}

void Scope::guard(NodeId id) {
  if (std::exchange(values[id].mayBeNull, false) && !style.isReproducer)
    addAssertion("ASSERT_NE", {values[id].text, literals.null()});
}

std::string Scope::text() const {
  std::string text;
  for (const std::string &statement : statements_)
    text += layOut(statement);
  return text;
}

} // namespace allele::writer
