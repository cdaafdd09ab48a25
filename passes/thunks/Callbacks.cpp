#include "passes/thunks/Callbacks.h"

#include "passes/ast/Declarator.h"
#include "passes/thunks/Script.h"
#include "runtime/model/Spelling.h"

#include <algorithm>

namespace allele::thunks {
namespace {

using namespace model;

/// Writes the callbacks for one parameter or field.
class CallbackWriter {
public:
  CallbackWriter(Draft &draft, std::set<std::string> &served, const Slot &slot, const ast::CallbackType &type,
                 const Use &use)
      : draft_(draft), types_(draft.types), served_(served), signature_(type.signature),
        names_(slot.name + " " + type.typedefName),
        stem_(type.typedefName.empty() ? use.name + "_" + slot.name : type.typedefName),
        declaredIn_(use.declaredIn) {
    const Slot value{
        .type = slot.type, .declarator = slot.declarator, .pointeeDeclarator = slot.pointeeDeclarator};
    result_ = types_[slot.type].kind == TypeKind::Function ? draft.pointerSlot(value, false) : value;
    if (!type.typedefFiles.empty())
      declaredIn_ = type.typedefFiles;
  }

  void addAll() {
    if (isWrapped())
      addEmpty();
    else
      addSubjectsFunctions();

    if (const std::string call = allocation(); !call.empty()) {
      addUnscripted("forward_" + call.substr(1, call.find('(') - 1), "forward_", "  return " + call + ";\n");
      return;
    }
    if (isDeallocator())
      addUnscripted("forward_free", "forward_",
                    "  @free(" + argumentName(signature_.parameters.size() - 1) + ");\n");
    if (!Script::canReturn(draft_, signature_.result)) {
      addUnscripted("empty", "fake_", emptyBody(draft_, signature_.result));
      return;
    }
    if (kindOf(signature_.result) == TypeKind::Integer && addReader())
      return;
    if (const std::string name = claim("results", "fake_"); !name.empty()) {
      const Script script(draft_, name, signature_.result);
      addScripted(name, script, script.body());
    }
  }

private:
  bool isWrapped() const { return kindOf(result_) != TypeKind::Pointer; }
  TypeKind kindOf(const Slot &slot) const { return types_[slot.type].kind; }
  bool is(const Slot &slot, std::string_view key) const {
    return slot.reference == Reference::None && types_[slot.type].key == key;
  }

  /// Names the callback that plays `role`; empty if there already is one that this use can see.
  std::string claim(const std::string &role, const std::string &prefix) {
    const std::string owner = role + " " + types_[result_.type].key;
    if (!served_.insert(owner + " " + ast::join(declaredIn_)).second)
      return "";
    return draft_.uniqueName(prefix + stem_, owner);
  }

  void add(Callable callable, const std::string &name, std::string text) {
    callable.key = name + " " + types_[result_.type].key;
    callable.helpers = {draft_.addHelper(
        {.key = callable.key, .text = std::move(text), .includes = types_[result_.type].includes})};
    if (isWrapped())
      callable.pattern = ast::typeName(result_.declarator) + "(" + callable.pattern + ")";
    callable.result = result_;
    callable.declaredIn = declaredIn_;
    draft_.add({.callable = std::move(callable)});
  }

  void addEmpty() {
    draft_.addFor(result_.type, {.kind = CallableKind::Maker,
                                 .name = "function",
                                 .pattern = ast::typeName(types_[result_.type].declarator) + "()",
                                 .result = types_.slot(result_.type)});
  }

  void addSubjectsFunctions() {
    const std::string &wanted = types_[types_[result_.type].element].key;
    for (const ast::Function &function : draft_.subject.functions())
      if (function.typeKey == wanted)
        draft_.add({.callable = {.kind = CallableKind::Maker,
                                 .key = "address " + function.callable.key,
                                 .name = function.callable.name,
                                 .pattern = function.address,
                                 .result = types_.slot(result_.type),
                                 .declaredIn = function.callable.declaredIn,
                                 .file = function.callable.file,
                                 .line = function.callable.line,
                                 .isExternal = function.callable.isExternal}});
  }

  void addUnscripted(const std::string &role, const std::string &prefix, const std::string &body) {
    if (const std::string name = claim(role, prefix); !name.empty())
      add({.kind = CallableKind::Maker, .name = name, .pattern = name}, name,
          "static " + functionText(draft_, name, signature_, body));
  }

  void addScripted(const std::string &name, const Script &script, const std::string &body) {
    const std::string loader = "script_" + name;
    const std::string pointer = isWrapped() ? "decltype(&" + name + ") $" : result_.declarator;
    add(script.loaderCall(loader), name,
        script.variables() + "\nstatic " + functionText(draft_, name, signature_, body) + "\nstatic " +
            script.loaderText(loader, pointer, name));
  }

  /// The library call that does an allocator's work; empty if the callback is not shaped like one.
  std::string allocation() const {
    std::vector<std::string> pointers;
    std::vector<std::string> sizes;
    for (const Slot &parameter : signature_.parameters) {
      const std::string name = argumentName(pointers.size() + sizes.size());
      if (is(parameter, "void *") && sizes.empty())
        pointers.push_back(name);
      else if (kindOf(parameter) == TypeKind::Integer)
        sizes.push_back(name);
      else
        return "";
    }
    if (!is(signature_.result, "void *") || sizes.empty() || sizes.size() > 2 || pointers.size() > 2)
      return "";
    // One pointer may be the old block or the caller's own state; only the name can tell.
    if (pointers.size() == 2 || (pointers.size() == 1 && mentions(names_, {"realloc", "resize"})))
      return "@realloc(" + pointers.back() + ", " + sizes.back() + ")";
    return (sizes.size() == 1 ? "@malloc(" : "@calloc(") + ast::join(sizes) + ")";
  }

  bool isDeallocator() const {
    return kindOf(signature_.result) == TypeKind::Void && !signature_.parameters.empty() &&
           is(signature_.parameters.back(), "void *") && mentions(names_, {"free", "dealloc", "release"});
  }

  /// A callback that supplies input is scripted with the bytes, and returns how many it handed out.
  /// True if it is surely such a one, so that any other count would be a lie.
  bool addReader() {
    const std::vector<Slot> &parameters = signature_.parameters;
    const bool isNamedForInput = mentions(names_, {"read", "recv", "fill", "input"});
    const bool isNamedForOutput = mentions(names_, {"write", "out", "put", "send"});
    for (std::size_t at = parameters.size(); at-- > 0;) {
      const auto isOneOf = [&](std::initializer_list<std::string_view> keys) {
        return std::ranges::any_of(keys, [&](std::string_view key) { return is(parameters[at], key); });
      };
      // Here an integer before the pointer would make it an array, as in main.
      const bool isCounted = at > 0 && kindOf(parameters[at - 1]) == TypeKind::Integer;
      if (!isCounted && at + 1 == parameters.size() &&
          isOneOf({"char **", "const char **", "unsigned char **", "const unsigned char **"})) {
        addBytes(at, true);
        return true;
      }
      const bool hasSize = at + 1 < parameters.size() && kindOf(parameters[at + 1]) == TypeKind::Integer;
      if (hasSize && (isNamedForInput ? isOneOf({"char *", "unsigned char *", "void *"})
                                      : isOneOf({"char *", "unsigned char *"}) && !isNamedForOutput)) {
        addBytes(at, false);
        return isNamedForInput;
      }
    }
    return false;
  }

  /// The callback either lends its bytes through parameter `buffer`, or copies them there.
  void addBytes(std::size_t buffer, bool lends) {
    const std::string name = claim("bytes", "reading_");
    if (name.empty())
      return;
    const Script script(draft_, name, types_.slot(types_.named("unsigned char $")));
    std::string body = "  @size_t count = " + script.left() + ";\n\n";
    if (lends) {
      const std::string pointer = ast::typeName(signature_.parameters[buffer].pointeeDeclarator);
      body += "  *" + argumentName(buffer) + " = (" + pointer + ")" + script.next() + ";\n";
    } else {
      const std::string room = "(@size_t)" + argumentName(buffer + 1);
      body += "  if (count > " + room + ")\n    count = " + room + ";\n";
      body += "  if (count == 0)\n    return 0;\n";
      body += "  @memcpy(" + argumentName(buffer) + ", " + script.next() + ", count);\n";
      body += "  " + script.next() + " += count;\n";
    }
    body += "  " + script.left() + " -= count;\n";
    addScripted(name, script,
                body + "  return (" + ast::typeName(signature_.result.declarator) + ")count;\n");
  }

  Draft &draft_;
  ast::TypeTable &types_;
  std::set<std::string> &served_;
  const ast::Signature &signature_;
  std::string names_; // all that hints at its purpose
  std::string stem_;
  std::vector<std::string> declaredIn_;
  Slot result_;
};

} // namespace

void Callbacks::serve(const Slot &slot, const Use &use) {
  if (const std::optional<ast::CallbackType> type = draft_.types.callback(slot))
    CallbackWriter(draft_, served_, slot, *type, use).addAll();
}

} // namespace allele::thunks
