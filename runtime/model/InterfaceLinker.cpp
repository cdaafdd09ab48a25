#include "runtime/model/Linker.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

namespace allele::model {
namespace {

class InterfaceLinker {
public:
  explicit InterfaceLinker(Program &program) : program_(program) {}

  void add(const Interface &interface) {
    const UnitId unit = program_.units.add(interface.unit);
    const std::size_t firstNewCallable = program_.callables.size();
    types_ = {intern(interface.types.rows, typeKeys_, program_.types.rows)};
    callables_ = {intern(interface.callables.rows, callableKeys_, program_.callables.rows)};
    helpers_ = intern(interface.helpers, helperKeys_, program_.helpers);

    for (const TypeId id : interface.types.ids())
      mergeType(interface.types[id], program_.types[types_[id]]);
    for (const CallableId id : interface.callables.ids()) {
      LinkedCallable &linked = program_.callables[callables_[id]];
      if (indexOf(callables_[id]) >= firstNewCallable && !isSet(linked.unit))
        adoptCallable(linked, unit, id);
    }
    program_.skipped.insert(program_.skipped.end(), interface.skipped.begin(), interface.skipped.end());
  }

  /// One unit may fail to make a thunk that another makes.
  void dropRepeatedSkips() {
    std::set<std::tuple<std::string, std::string, std::uint32_t>> seen;
    for (const LinkedCallable &callable : program_.callables)
      if (isSubjects(callable.kind))
        seen.emplace(callable.name, callable.file, callable.line);
    std::erase_if(program_.skipped, [&](const Skipped &skipped) {
      return !seen.emplace(skipped.name, skipped.file, skipped.line).second;
    });
  }

private:
  template <class Id, class Row, class Linked>
  static std::vector<Id> intern(const std::vector<Row> &rows, std::unordered_map<std::string, Id> &keys,
                                std::vector<Linked> &linked) {
    std::vector<Id> ids;
    for (const Row &row : rows) {
      const auto [entry, isNew] = keys.try_emplace(row.key, static_cast<Id>(linked.size()));
      if (isNew)
        static_cast<Row &>(linked.emplace_back()) = row;
      ids.push_back(entry->second);
    }
    return ids;
  }

  template <class Id>
  static void renumber(Id &id, const Table<Id, Id> &numbers) {
    if (isSet(id))
      id = numbers[id];
  }

  /// Keeps the first complete definition, and the first of each of the type's thunks.
  void mergeType(Type type, LinkedType &linked) {
    renumber(type.element, types_);
    for (Field &field : type.fields)
      renumber(field.type, types_);
    for (Base &base : type.bases)
      renumber(base.type, types_);
    constexpr std::array kThunks = {&Type::destructor, &Type::builder, &Type::viewer};
    for (const auto thunk : kThunks)
      renumber(type.*thunk, callables_);

    const bool isFirst = mergedTypes_.insert(type.key).second;
    if (isFirst || (linked.size == 0 && type.size != 0)) {
      static_cast<Type &>(linked) = std::move(type);
      return;
    }
    for (const auto thunk : kThunks)
      if (!isSet(linked.*thunk))
        linked.*thunk = type.*thunk;
  }

  void adoptCallable(LinkedCallable &callable, UnitId unit, CallableId local) const {
    callable.unit = unit;
    callable.local = local;
    for (Slot &parameter : callable.parameters)
      renumber(parameter.type, types_);
    renumber(callable.result.type, types_);
    for (std::uint32_t &helper : callable.helpers)
      helper = helpers_[helper];
  }

  Program &program_;
  std::unordered_map<std::string, TypeId> typeKeys_;
  std::unordered_map<std::string, CallableId> callableKeys_;
  std::unordered_map<std::string, std::uint32_t> helperKeys_;
  std::set<std::string> mergedTypes_;
  // From the current unit's numbers to the program's.
  Table<TypeId, TypeId> types_;
  Table<CallableId, CallableId> callables_;
  std::vector<std::uint32_t> helpers_;
};

} // namespace

void linkInterfaces(const std::vector<LinkInput> &units, Program &program) {
  InterfaceLinker linker(program);
  for (const LinkInput &unit : units)
    linker.add(unit.interface);
  linker.dropRepeatedSkips();
}

Program link(const std::vector<LinkInput> &units, const LinkSettings &settings) {
  Program program;
  linkInterfaces(units, program);
  linkCode(units, settings, program);
  assignAccess(settings, program);
  return program;
}

} // namespace allele::model
