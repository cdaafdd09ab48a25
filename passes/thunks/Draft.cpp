#include "passes/thunks/Draft.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/ThunkText.h"

#include <algorithm>
#include <cctype>

namespace allele::thunks {
namespace {

using namespace model;

void unmark(Slot &slot, std::vector<std::string> &includes) {
  slot.declarator = forTest(slot.declarator, includes);
  slot.pointeeDeclarator = forTest(slot.pointeeDeclarator, includes);
}

Callable unmarked(Callable callable) {
  callable.pattern =
      callable.kind == CallableKind::Internal ? "" : forTest(callable.pattern, callable.includes);
  for (Slot &parameter : callable.parameters)
    unmark(parameter, callable.includes);
  unmark(callable.result, callable.includes);
  return callable;
}

} // namespace

std::string lowercase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return text;
}

bool mentions(const std::string &name, std::initializer_list<std::string_view> words) {
  const std::string lower = lowercase(name);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

CallableId Draft::add(Entry entry) {
  const auto [known, isNew] =
      entryOfKey_.try_emplace(entry.callable.key, static_cast<CallableId>(entries_.size()));
  if (isNew)
    entries_.push_back(std::move(entry));
  return known->second;
}

CallableId Draft::addFor(TypeId type, Callable callable, std::string guard) {
  callable.key = types[type].key + ": " + callable.pattern + " " + callable.key;
  if (callable.declaredIn.empty())
    callable.declaredIn =
        types[type].definedIn.empty() ? types.facts(type).declaredIn : std::vector{types[type].definedIn};
  callable.includes.insert(callable.includes.end(), types[type].includes.begin(), types[type].includes.end());
  return add({.callable = std::move(callable), .guard = std::move(guard)});
}

std::uint32_t Draft::addHelper(Helper helper, std::string thunkText) {
  const auto known = std::ranges::find(helpers_, helper.key, &Helper::key);
  if (known != helpers_.end())
    return known - helpers_.begin();
  helperTexts_.push_back(thunkText.empty() ? helper.text : std::move(thunkText));
  helpers_.push_back(std::move(helper));
  return helpers_.size() - 1;
}

bool Draft::hasHelper(const std::string &key) const {
  return std::ranges::count(helpers_, key, &Helper::key) != 0;
}

std::string Draft::uniqueName(std::string_view wanted, const std::string &owner) {
  std::string base;
  for (const unsigned char c : wanted)
    if (std::isalnum(c) != 0)
      base += static_cast<char>(c);
    else if (!base.ends_with('_'))
      base += '_';
  if (base.ends_with('_'))
    base.pop_back();
  std::string name = base;
  for (int number = 2; ownerOfName_.try_emplace(name, owner).first->second != owner; ++number)
    name = base + "_" + std::to_string(number);
  return name;
}

Slot Draft::voidSlot() const {
  return types.slot(types.named("void $"));
}

Slot Draft::lengthSlot(std::string name, std::uint32_t pointer) const {
  return {.name = std::move(name),
          .type = types.named("unsigned long $"),
          .declarator = "@size_t $",
          .lengthOf = pointer};
}

Slot Draft::pointerSlot(const Slot &element, bool isConst, std::string name) const {
  return {.name = std::move(name),
          .type = types.pointerTo(element.type, isConst),
          .declarator =
              ast::withIndirection(isConst ? ast::withConst(element.declarator) : element.declarator, "*"),
          .pointeeDeclarator = element.declarator};
}

Slot Draft::referenceSlot(TypeId type, bool isConst) const {
  Slot slot = types.slot(type);
  slot.reference = Reference::Lvalue;
  slot.isConst = isConst;
  return slot;
}

Slot Draft::inputSlot(Slot value) const {
  const Type &type = types[value.type];
  if (value.reference != Reference::None)
    return value;
  value.isConst = type.isCopyable && (type.kind == TypeKind::Object || type.kind == TypeKind::Text ||
                                      type.kind == TypeKind::Sequence);
  if (value.isConst)
    value.reference = Reference::Lvalue;
  return value;
}

std::string Draft::placeholders(const std::vector<Slot> &parameters) const {
  std::vector<std::string> texts;
  texts.reserve(parameters.size());
  for (const Slot &parameter : parameters)
    texts.push_back(ast::placeholder(texts.size(), parameter, types[parameter.type]));
  return ast::join(texts);
}

Plan Draft::finish() const {
  Plan plan{
      .interface = {.unit = subject.compiler().unit(), .types = types.all(), .skipped = subject.skipped()}};
  Interface &interface = plan.interface;
  for (Type &type : interface.types)
    type.declarator = forTest(type.declarator, type.includes);

  plan.pieces.push_back({.text = preludeText(interface.unit.language)});
  // Standard streams are the one thing that is built from a header which the unit may lack.
  if (std::ranges::any_of(entries_, [](const Entry &entry) {
        return std::ranges::count(entry.callable.includes, "<sstream>") != 0;
      }))
    plan.pieces.push_back({.text = "#include <sstream>\n"});

  for (Helper helper : helpers_) {
    const auto index = static_cast<std::uint32_t>(interface.helpers.size());
    plan.pieces.push_back({.text = forThunk(helperTexts_[index]), .helper = index});
    helper.text = forTest(helper.text, helper.includes);
    helper.declaration = forTest(helper.declaration, helper.includes);
    interface.helpers.push_back(std::move(helper));
  }

  // All that follows a failure is tried again, so what is likely to fail goes last.
  std::vector<Piece> speculative;
  for (const Entry &entry : entries_) {
    const CallableId id = interface.callables.add(unmarked(entry.callable));
    (entry.isSpeculative ? speculative : plan.pieces)
        .push_back({.text = thunkText(id, entry.callable, types[entry.callable.result.type], entry.guard,
                                      interface.unit.language),
                    .macro = entry.macro,
                    .callable = id,
                    .isReported = entry.isReported});
  }
  plan.pieces.insert(plan.pieces.end(), speculative.begin(), speculative.end());
  return plan;
}

} // namespace allele::thunks
