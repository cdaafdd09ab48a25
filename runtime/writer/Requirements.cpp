#include "runtime/writer/Requirements.h"

#include "runtime/writer/Directives.h"
#include "runtime/writer/TestBody.h"

#include <algorithm>

namespace allele::writer {
namespace {

using model::isSet;
using model::Language;

void addHelper(Requirements &needs, std::uint32_t helper) {
  if (std::ranges::count(needs.helpers, helper) == 0)
    needs.helpers.push_back(helper);
}

void addHeader(const model::Program &program, Requirements &needs, const std::string &header) {
  if (!header.empty() && !(isSet(needs.home) && program.sees(needs.home, header)))
    needs.headers.insert(header);
}

void addType(const model::Program &program, Requirements &needs, model::TypeId id) {
  for (; isSet(id); id = program.types[id].element) {
    const model::LinkedType &type = program.types[id];
    needs.includes.insert(type.includes.begin(), type.includes.end());
    if (!isSet(needs.home) || !program.sees(needs.home, type.definedIn))
      addHeader(program, needs, type.header);
    // A test copies and destroys objects without naming those members, which may be inline in another header.
    if (type.kind == model::TypeKind::Object && !type.header.empty())
      for (const model::LinkedCallable &callable : program.callables)
        if (callable.kind == model::CallableKind::Constructor && callable.result.type == id &&
            (!isSet(needs.home) || !program.sees(needs.home, callable.file)))
          addHeader(program, needs, callable.header);
  }
}

/// The search may have left a test with a source that none of its remaining calls needs.
bool needsSource(const model::Program &program, const sequence::Test &test) {
  return std::ranges::any_of(test.nodes, [&](const sequence::Node &node) {
    for (model::TypeId type = node.type; isSet(type); type = program.types[type].element)
      if (program.types[type].access != model::Access::Header)
        return true;
    return node.kind == sequence::NodeKind::Call &&
           program.callables[node.callable].access != model::Access::Header;
  });
}

void addCallable(const model::Program &program, Requirements &needs, const model::LinkedCallable &callable) {
  const auto isSeen = [&](const std::string &file) {
    return isSet(needs.home) && program.sees(needs.home, file);
  };
  if (std::ranges::none_of(callable.declaredIn, isSeen))
    addHeader(program, needs, callable.header);
  needs.includes.insert(callable.includes.begin(), callable.includes.end());
  addType(program, needs, callable.result.type);
  for (const model::Slot &parameter : callable.parameters)
    addType(program, needs, parameter.type);
  for (const std::uint32_t index : callable.helpers) {
    const model::Helper &helper = program.helpers[index];
    addHelper(needs, index);
    needs.includes.insert(helper.includes.begin(), helper.includes.end());
  }
  if (model::isSubjects(callable.kind) && !isSet(needs.home))
    needs.units.insert(callable.unit);
  needs.isInternal |= callable.access == model::Access::Internal;
  if (callable.kind == model::CallableKind::Environment) {
    needs.usesEnvironment = true;
    needs.failsAllocations |= callable.name == "allele_fail_allocation";
  }
}

} // namespace

void Requirements::merge(const Requirements &other) {
  units.insert(other.units.begin(), other.units.end());
  headers.insert(other.headers.begin(), other.headers.end());
  includes.insert(other.includes.begin(), other.includes.end());
  for (const std::uint32_t helper : other.helpers)
    addHelper(*this, helper);
  isInternal |= other.isInternal;
  isIsolated |= other.isIsolated;
  usesEnvironment |= other.usesEnvironment;
  failsAllocations |= other.failsAllocations;
}

Requirements requirementsOf(const model::Program &program, const sequence::ObservedTest &observed) {
  Requirements needs{.isIsolated = runsIsolated(observed)};
  const bool namesException = std::ranges::any_of(observed.calls, [](const sequence::CallRecord &record) {
    return !record.exception.empty() && !record.exception.starts_with("std::");
  });
  if (namesException || needsSource(program, observed.test))
    needs.home = observed.test.home;
  for (const sequence::Node &node : observed.test.nodes) {
    addType(program, needs, node.type);
    if (node.kind == sequence::NodeKind::Call)
      addCallable(program, needs, program.callables[node.callable]);
  }
  for (const sequence::CallRecord &record : observed.calls) {
    const auto thrown = std::ranges::find(program.types, record.exception + " $", &model::Type::declarator);
    if (thrown != program.types.end())
      addType(program, needs, static_cast<model::TypeId>(thrown - program.types.begin()));
  }

  if (isSet(needs.home)) {
    needs.units = {needs.home};
    needs.language = program.units[needs.home].language;
    return needs;
  }
  if (needs.units.empty())
    needs.units.insert(focusOf(program, observed).unit);
  const auto isC = [&](model::UnitId unit) { return program.units[unit].language == Language::C; };
  if (std::ranges::all_of(needs.units, isC) &&
      std::ranges::any_of(needs.headers,
                          [&](const std::string &header) { return isPlainC(program, header); }))
    needs.language = Language::C;
  return needs;
}

bool includesAHeaderTwice(const model::Program &program, const Requirements &needs) {
  if (!isSet(needs.home))
    return false;
  for (const model::Unit &unit : program.units) {
    std::set<std::string> included = needs.headers;
    for (const model::Header &header : unit.headers) {
      if (!included.contains(header.includedBy))
        continue;
      if (!program.sees(needs.home, header.path))
        included.insert(header.path);
      else if (!hasIncludeGuard(header.path))
        return true;
    }
  }
  return false;
}

const model::LinkedCallable &focusOf(const model::Program &program, const sequence::ObservedTest &observed) {
  const sequence::NodeId focus = isSet(observed.focus) ? observed.focus : observed.test.steps.back();
  return program.callables[observed.test[focus].callable];
}

bool isPlainC(const model::Program &program, const std::string &header) {
  return std::ranges::any_of(program.units, [&](const model::Unit &unit) {
    const auto found = std::ranges::find(unit.headers, header, &model::Header::path);
    return unit.language == Language::C && found != unit.headers.end() && !found->supportsCxx;
  });
}

} // namespace allele::writer
