#include "passes/thunks/ThunkText.h"

#include "passes/ast/Declarator.h"
#include "runtime/abi/Abi.h"
#include "runtime/model/Program.h"
#include "runtime/model/Spelling.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace allele::thunks {
namespace {

using namespace model;

struct LibraryName {
  std::string_view name;
  std::string_view header;
  std::string_view inThunk;
};

constexpr std::array<LibraryName, 13> kLibraryNames = {{
    {"NULL", "<stddef.h>", "0"},
    {"size_t", "<stddef.h>", "__allele_size"},
    {"abort", "<stdlib.h>", "__builtin_abort"},
    {"malloc", "<stdlib.h>", "__builtin_malloc"},
    {"calloc", "<stdlib.h>", "__builtin_calloc"},
    {"realloc", "<stdlib.h>", "__builtin_realloc"},
    {"free", "<stdlib.h>", "__builtin_free"},
    {"memcpy", "<string.h>", "__builtin_memcpy"},
    {"va_list", "<stdarg.h>", "__builtin_va_list"},
    {"va_start", "<stdarg.h>", "__builtin_va_start"},
    {"va_end", "<stdarg.h>", "__builtin_va_end"},
    {"std::move", "<utility>", "__allele_move"},
    {"std::as_const", "<utility>", "__allele_as_const"},
}};

template <class Spell>
std::string replaceMarks(std::string_view marked, Spell spell) {
  std::string text;
  for (std::size_t at = 0; (at = marked.find(ast::kLibraryMark)) != std::string_view::npos;) {
    text += marked.substr(0, at);
    marked.remove_prefix(at + 1);
    const auto *entry = std::ranges::find_if(
        kLibraryNames, [&](const LibraryName &known) { return marked.starts_with(known.name); });
    assert(entry != kLibraryNames.end());
    text += spell(*entry);
    marked.remove_prefix(entry->name.size());
  }
  return text.append(marked);
}

std::string thunkName(CallableId id) {
  return "__allele_thunk" + std::to_string(indexOf(id));
}

/// The runtime defines the function, and no header of the unit declares it.
std::string prototypeOf(const Callable &callable, Language language) {
  std::vector<std::string> parameters;
  parameters.reserve(callable.parameters.size());
  for (const Slot &parameter : callable.parameters)
    parameters.push_back(ast::typeName(parameter.declarator));
  return (language == Language::Cxx ? "extern \"C\" " : "") +
         declare(callable.result.declarator, callable.name + "(" + ast::join(parameters) + ")") + ";\n";
}

std::string storeResult(const std::string &call, const Callable &callable, const Type &result,
                        Language language) {
  if (callable.kind == CallableKind::Internal || result.kind == TypeKind::Void)
    return call + ";";
  if (callable.kind == CallableKind::Constructor)
    return "::new (__result, __allele_place()) __Result(" + call + ");";
  if (callable.result.reference != Reference::None)
    return "const __Result &__value = " + call +
           "; *(void **)__result = (void *)__builtin_addressof(__value);";
  if (isScalar(result.kind) || result.kind == TypeKind::Pointer)
    return "*(__Result *)__result = " + call + ";";
  if (language == Language::Cxx)
    return "::new (__result, __allele_place()) __Result(" + call + ");";
  return "__Result __value = " + call + "; __builtin_memcpy(__result, &__value, sizeof __value);";
}

} // namespace

std::string forThunk(std::string_view marked) {
  return replaceMarks(marked, [](const LibraryName &entry) { return entry.inThunk; });
}

std::string forTest(std::string_view marked, std::vector<std::string> &includes) {
  return replaceMarks(marked, [&](const LibraryName &entry) {
    if (std::ranges::count(includes, entry.header) == 0)
      includes.emplace_back(entry.header);
    return entry.name;
  });
}

std::string preludeText(Language language) {
  std::string common = "typedef __typeof__(sizeof 0) __allele_size;\n";
  if (language == Language::C)
    return common;
  return common + R"(
struct __allele_place {};
__attribute__((always_inline, no_profile_instrument_function))
inline void *operator new(__allele_size, void *place, __allele_place) { return place; }
template <class T> __attribute__((always_inline, no_profile_instrument_function))
inline T &&__allele_move(T &value) { return static_cast<T &&>(value); }
template <class T> __attribute__((always_inline, no_profile_instrument_function))
inline const T &__allele_as_const(T &value) { return value; }
)";
}

std::string_view plainFunctionAttributes() {
  // Memory checks stay on: a setter or an accessor may be given an object that was freed.
  return R"(__attribute__((optnone, noinline, nodebug, no_profile_instrument_function, )"
         R"(no_sanitize("null", "alignment", "pointer-overflow", "object-size"))) )";
}

std::string thunkText(CallableId id, const Callable &callable, const Type &result, std::string_view guard,
                      Language language) {
  std::string text = callable.kind == CallableKind::Environment ? prototypeOf(callable, language) : "";
  text += std::string(plainFunctionAttributes()) + "static void " + thunkName(id) +
          "(void **__arguments, void *__result) {\n";
  text += "  typedef " + declare(callable.result.declarator, "__Result") + ";\n";

  std::vector<Argument> arguments;
  for (const Slot &parameter : callable.parameters) {
    const std::string index = std::to_string(arguments.size());
    const std::string type = "__Parameter" + index;
    text += "  typedef " + declare(parameter.declarator, type) + ";\n";
    std::string object = parameter.isConst ? "(*(const " : "(*(";
    arguments.push_back({object.append(type).append(" *)__arguments[").append(index).append("])")});
  }
  if (!guard.empty())
    text += "  if (!(" + spellCall({.pattern = std::string(guard)}, arguments) + ")) __builtin_abort();\n";
  return forThunk(text + "  " + storeResult(spellCall(callable, arguments), callable, result, language) +
                  "\n}\n");
}

std::string tablesText(std::string_view encodedInterface, std::span<const CallableId> thunks) {
  std::string text =
      "__attribute__((used)) static const char __allele_interface_bytes[] __asm__(\"" ALLELE_INTERFACE_SYMBOL
      "\") = \"";
  for (const unsigned char byte : encodedInterface) {
    const bool isPlain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    if (isPlain)
      text += static_cast<char>(byte);
    else
      text += {'\\', static_cast<char>('0' + (byte >> 6)), static_cast<char>('0' + (byte >> 3 & 7)),
               static_cast<char>('0' + (byte & 7))};
  }
  text += "\";\n__attribute__((used)) static void (*const __allele_thunk_table[])(void **, void *) "
          "__asm__(\"" ALLELE_THUNKS_SYMBOL "\") = {";
  for (const CallableId id : thunks)
    text += thunkName(id) + ", ";
  return text + (thunks.empty() ? "0};\n" : "};\n"); // an array cannot be empty
}

} // namespace allele::thunks
