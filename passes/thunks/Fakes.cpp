#include "passes/thunks/Fakes.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/Script.h"
#include "passes/thunks/ThunkText.h"
#include "runtime/abi/Abi.h"
#include "runtime/model/Spelling.h"

#include <algorithm>
#include <cctype>

namespace allele::thunks {
namespace {

using namespace model;

/// "io::Sink<int>" gives "IoSinkInt".
std::string camelCase(std::string_view spelling) {
  std::string name;
  bool startsWord = true;
  for (const unsigned char c : spelling) {
    if (std::isalnum(c) != 0)
      name += static_cast<char>(startsWord ? std::toupper(c) : c);
    startsWord = std::isalnum(c) == 0;
  }
  return name;
}

std::string indented(const std::string &lines) {
  std::string text;
  for (const char c : lines) {
    if (c != '\n' && (text.empty() || text.ends_with('\n')))
      text += "  ";
    text += c;
  }
  return text;
}

/// Respells a slot for a file that sees none of the subject's declarations, and tells whether it could.
bool makeSelfContained(const Draft &draft, bool isExternC, Slot &slot) {
  const Type &type = draft.types[slot.type];
  const ast::TypeFacts &facts = draft.types.facts(slot.type);
  const bool isOwn = !facts.isNameable || !facts.declaredIn.empty();
  if (!isOwn && (draft.isCxx() || type.kind != TypeKind::Pointer || draft.types[type.element].name.empty())) {
    slot.declarator = type.declarator;
    return true;
  }
  // Types are no part of a C symbol, so any that is passed the same way will do.
  if (!isExternC || slot.reference != Reference::None ||
      (type.kind != TypeKind::Pointer && (type.kind != TypeKind::Enum || type.size != sizeof(int))))
    return false;
  slot = draft.types.slot(draft.types.named(type.kind == TypeKind::Pointer ? "void *$" : "int $"));
  return true;
}

class StubWriter {
public:
  StubWriter(Draft &draft, const ast::Undefined &function)
      : draft_(draft), function_(function),
        isScripted_(Script::canReturn(draft, function.signature.result) && !function.isNoReturn),
        name_(draft.uniqueName("stub_" + ast::join(function.namespaces, "_") + "_" + function.name,
                               function.symbol)),
        state_("__allele_stub_" + function.symbol), loader_("script_" + name_) {}

  void add() {
    ast::Signature signature = function_.signature;
    const auto respell = [&](Slot &slot) { return makeSelfContained(draft_, function_.isExternC, slot); };
    if (function_.header.empty() &&
        !(respell(signature.result) && std::ranges::all_of(signature.parameters, respell)))
      return;

    Helper helper{
        .key = "stub " + function_.symbol, .symbol = function_.symbol, .declaredIn = function_.header};
    for (const Slot &parameter : signature.parameters)
      std::ranges::copy(draft_.types[parameter.type].includes, std::back_inserter(helper.includes));
    std::ranges::copy(draft_.types[signature.result.type].includes, std::back_inserter(helper.includes));
    if (!isScripted_) {
      helper.text = definition(signature, unscriptedBody(signature.result));
      draft_.addHelper(std::move(helper), standIn(unscriptedBody(function_.signature.result)));
      return;
    }

    const Script script(draft_, name_, signature.result);
    helper.text = script.variables() + "\n" + definition(signature, script.body()) + "\n" + loaderLinkage() +
                  script.loaderText(loader_);
    helper.declaration = loaderLinkage() + script.loaderPrototype(loader_) + ";\n";
    // Each unit that calls the function has a stand-in of its own, and they all follow one script.
    const Script shared(draft_, state_, signature.result);
    Callable call = script.loaderCall(loader_);
    call.key = helper.key;
    call.symbol = function_.symbol;
    if (!function_.header.empty())
      call.declaredIn = {function_.header};
    call.helpers = {draft_.addHelper(std::move(helper), shared.variables("__attribute__((weak)) ") +
                                                            standIn(shared.body()) +
                                                            std::string(plainFunctionAttributes()) +
                                                            "static " + shared.loaderText(loader_))};
    draft_.add({.callable = std::move(call)});
  }

private:
  std::string unscriptedBody(const Slot &result) const {
    return function_.isNoReturn ? "  @abort();\n" : emptyBody(draft_, result);
  }

  /// A C subject's tests may be C++.
  std::string loaderLinkage() const {
    return draft_.isCxx() ? "" : "#ifdef __cplusplus\nextern \"C\"\n#endif\n";
  }

  std::string definition(const ast::Signature &signature, const std::string &body) const {
    std::string text = functionText(draft_, function_.name, signature, body);
    if (draft_.isCxx() && function_.isExternC)
      text.insert(0, "extern \"C\" ");
    for (const std::string &space : function_.namespaces | std::views::reverse)
      text = std::string("namespace ").append(space).append(" {\n").append(text).append("}\n");
    return text;
  }

  /// A label can only go on a declaration, and must come before the definition.
  std::string standIn(const std::string &body) const {
    const std::string text = "static " + functionText(draft_, state_, function_.signature, body);
    return text.substr(0, text.find(" {")) + " __asm__(\"" ALLELE_STUB_PREFIX + function_.symbol +
           "\");\n__attribute__((used)) " + std::string(plainFunctionAttributes()) + text;
  }

  Draft &draft_;
  const ast::Undefined &function_;
  bool isScripted_;
  std::string name_;
  std::string state_;
  std::string loader_;
};

} // namespace

std::optional<Callable> addSubclass(Draft &draft, TypeId base) {
  const Type &type = draft.types[base];
  const ast::TypeFacts &facts = draft.types.facts(base);
  const auto methods = facts.isNameable ? draft.subject.pureMethods(base) : std::nullopt;
  if (!methods)
    return std::nullopt;

  const std::string baseName = ast::typeName(type.declarator);
  const std::string name = draft.uniqueName("Fake" + camelCase(baseName), type.key);
  std::string scripts;
  std::string resets;
  std::string overrides;
  std::vector<Callable> loaders;
  for (ast::PureMethod method : *methods) {
    std::string body = emptyBody(draft, method.signature.result);
    if (Script::canReturn(draft, method.signature.result)) {
      const std::string stem =
          draft.uniqueName(name + "_" + (method.name.empty() ? "conversion" : method.name),
                           type.key + " " + std::to_string(loaders.size()));
      const Script script(draft, stem, method.signature.result);
      scripts += script.variables() + "\nstatic inline " + script.loaderText("script_" + stem) + "\n";
      resets += "  " + script.left() + " = 0;\n";
      loaders.push_back(script.loaderCall("script_" + stem));
      body = script.body();
    }
    method.signature.qualifiers += " override";
    if (method.name.empty()) {
      method.name = "operator " + ast::typeName(ast::declaratorOf(method.signature.result));
      method.signature.result = {.declarator = "$"};
    }
    overrides += functionText(draft, method.name, method.signature, body);
  }
  // A script points into the test that loaded it, and must not outlast that test.
  if (!resets.empty())
    overrides.insert(0, "~" + name + "() {\n" + resets + "}\n");
  const std::string text = scripts + "class " + name + " final : public " + baseName + " {\npublic:\n" +
                           indented(overrides) + "};\n";

  const std::string key = name + " " + type.key;
  if (!draft.hasHelper(key))
    draft.subject.compiler().parse(forThunk(text));
  const std::vector<std::uint32_t> helpers{draft.addHelper({.key = key, .text = text})};
  const TypeId fake = draft.types.named(name + " $");
  if (!isSet(fake) || draft.types[fake].size == 0)
    return std::nullopt;

  Callable constructor{.kind = CallableKind::Constructor,
                       .key = key,
                       .name = name,
                       .result = draft.types.slot(fake),
                       .declaredIn = {type.definedIn},
                       .helpers = helpers};
  draft.add({.callable = constructor});
  for (Callable &loader : loaders) {
    loader.key = loader.name + " " + type.key;
    loader.declaredIn = constructor.declaredIn;
    loader.helpers = helpers;
    draft.add({.callable = loader});
  }
  return constructor;
}

void addStub(Draft &draft, const ast::Undefined &function) {
  StubWriter(draft, function).add();
}

} // namespace allele::thunks
