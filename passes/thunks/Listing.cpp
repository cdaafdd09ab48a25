#include "passes/thunks/Listing.h"

#include "passes/ast/Declarator.h"
#include "runtime/model/Spelling.h"

#include <array>
#include <filesystem>
#include <ostream>
#include <sstream>

namespace allele::thunks {
namespace {

using namespace model;

constexpr std::array kTypeKinds = {"Void",  "Bool",   "Integer", "Floating", "Enum",     "Pointer",
                                   "Array", "Struct", "Object",  "Text",     "Sequence", "Function"};
constexpr std::array kCallableKinds = {"Function",    "Method",      "Constructor",  "Main",         "Maker",
                                       "Accessor",    "FieldSetter", "GlobalSetter", "GlobalGetter", "Script",
                                       "Environment", "Deleter",     "Internal"};

std::string fileName(const std::string &path) {
  return std::filesystem::path(path).filename().string();
}

const char *flag(bool isSet, const char *text) {
  return isSet ? text : "";
}

std::string describe(const Slot &slot) {
  std::ostringstream out;
  out << declare(ast::declaratorOf(slot), slot.name) << flag(slot.isNonNull, " nonnull")
      << flag(slot.isArray, " array");
  if (slot.minimumElements != 0)
    out << " min=" << slot.minimumElements;
  if (slot.lengthOf)
    out << " counts=$" << *slot.lengthOf;
  if (slot.defaultValue)
    out << " default=" << *slot.defaultValue;
  return out.str();
}

void list(std::ostream &out, const Type &type, const Interface &interface) {
  out << "type " << kTypeKinds.at(static_cast<std::size_t>(type.kind)) << ' '
      << ast::typeName(type.declarator) << " | key " << type.key << " | size " << type.size
      << flag(!type.isCopyable, " move-only") << flag(type.isOpenEnum, " open")
      << flag(isSet(type.destructor), " destructor") << flag(isSet(type.builder), " builder")
      << flag(isSet(type.viewer), " viewer");
  if (!type.definedIn.empty())
    out << " | in " << fileName(type.definedIn);
  out << '\n';
  for (const Enumerator &enumerator : type.enumerators)
    out << "  " << enumerator.spelling << " = " << enumerator.value << '\n';
  for (const Base &base : type.bases)
    out << "  base " << ast::typeName(interface.types[base.type].declarator) << " at byte " << base.offset
        << '\n';
  for (const Field &field : type.fields)
    out << "  " << flag(field.isConst, "const ")
        << declare(interface.types[field.type].declarator, field.name)
        << (field.bitWidth != 0 ? " : " + std::to_string(field.bitWidth) : "") << " at bit "
        << field.bitOffset << '\n';
}

void list(std::ostream &out, const Callable &callable) {
  std::vector<std::string> parameters;
  parameters.reserve(callable.parameters.size());
  for (const Slot &parameter : callable.parameters)
    parameters.push_back(describe(parameter));
  out << kCallableKinds.at(static_cast<std::size_t>(callable.kind)) << ' ' << callable.name << " `"
      << callable.pattern << "` (" << ast::join(parameters) << ") -> " << describe(callable.result)
      << flag(callable.needsExactTypes, " | exact") << flag(!callable.isExternal, " | internal");
  for (const std::string &file : callable.declaredIn)
    out << (&file == &callable.declaredIn.front() ? " | in " : " ") << fileName(file);
  if (!callable.symbol.empty())
    out << " | symbol " << callable.symbol;
  out << '\n';
}

} // namespace

std::string listingOf(const Interface &interface) {
  std::ostringstream out;
  out << "unit " << fileName(interface.unit.source) << ' ' << ast::join(interface.unit.flags, " ") << '\n';
  for (const Header &header : interface.unit.headers)
    out << "header " << fileName(header.path) << flag(header.supportsCxx, " c++")
        << flag(!header.includedBy.empty(), " from ") << fileName(header.includedBy) << '\n';
  for (const Type &type : interface.types)
    list(out, type, interface);
  for (const Callable &callable : interface.callables)
    list(out, callable);
  for (const Helper &helper : interface.helpers)
    out << "helper " << helper.key << '\n' << helper.text;
  for (const Skipped &skipped : interface.skipped)
    out << "skipped " << skipped.name << " at " << fileName(skipped.file) << ':' << skipped.line << ": "
        << skipped.reason << '\n';
  return out.str();
}

} // namespace allele::thunks
