#include "passes/thunks/Plan.h"

#include "runtime/model/Binary.h"

#include <algorithm>
#include <set>
#include <utility>

namespace allele::thunks {

using namespace model;

template <class Archive>
void serialize(Archive &archive, Piece &piece) {
  auto &[text, macro, callable, helper, isReported, error] = piece;
  archive(text, macro, callable, helper, isReported, error);
}

std::string encode(const Plan &plan) {
  return model::toBytes(std::pair(model::encode(plan.interface), plan.pieces));
}

Plan decodePlan(std::string_view bytes) {
  auto [interface, pieces] = model::fromBytes<std::pair<std::string, decltype(Plan::pieces)>>(bytes);
  return {.interface = decodeInterface(interface), .pieces = std::move(pieces)};
}

namespace {

struct Failures {
  std::set<CallableId> callables;
  std::set<std::uint32_t> helpers;
};

Failures directFailures(const Plan &plan) {
  Failures failures;
  for (const Piece &piece : plan.pieces) {
    if (!piece.error.empty() && piece.helper)
      failures.helpers.insert(*piece.helper);
    if (!piece.error.empty() && isSet(piece.callable))
      failures.callables.insert(piece.callable);
  }
  return failures;
}

/// Empty if the callable stays.
std::string reasonToDrop(const Piece &thunk, const Interface &interface, const Failures &failures) {
  const Callable &callable = interface.callables[thunk.callable];
  if (!thunk.error.empty())
    return "a call to it does not compile: " + thunk.error;
  if (std::ranges::any_of(callable.helpers,
                          [&](std::uint32_t helper) { return failures.helpers.contains(helper); }))
    return "the code that would call it does not compile";
  if (callable.result.reference == Reference::None &&
      failures.callables.contains(interface.types[callable.result.type].destructor))
    return "its result cannot be destroyed";
  return "";
}

void dropHelpers(Interface &interface, const std::set<std::uint32_t> &failed) {
  std::set<std::uint32_t> used;
  for (const Callable &callable : interface.callables)
    used.insert(callable.helpers.begin(), callable.helpers.end());
  std::vector<Helper> kept;
  std::vector<std::uint32_t> numbers;
  for (Helper &helper : interface.helpers) {
    const auto index = static_cast<std::uint32_t>(numbers.size());
    numbers.push_back(kept.size());
    if (!failed.contains(index) && (used.contains(index) || !helper.symbol.empty()))
      kept.push_back(std::move(helper));
  }
  interface.helpers = std::move(kept);
  for (Callable &callable : interface.callables)
    for (std::uint32_t &helper : callable.helpers)
      helper = numbers[helper];
}

} // namespace

Survivors survivorsOf(Plan plan) {
  const Failures failures = directFailures(plan);
  std::set<CallableId> dropped;
  for (const Piece &piece : plan.pieces) {
    const std::string reason = isSet(piece.callable) ? reasonToDrop(piece, plan.interface, failures) : "";
    if (reason.empty())
      continue;
    dropped.insert(piece.callable);
    const Callable &callable = plan.interface.callables[piece.callable];
    if (piece.isReported)
      plan.interface.skipped.push_back({callable.name, callable.file, callable.line, reason});
  }

  Survivors survivors{.interface = std::move(plan.interface)};
  Interface &interface = survivors.interface;
  Table<CallableId, Callable> all = std::exchange(interface.callables, {});
  Table<CallableId, CallableId> numbers;
  for (const CallableId id : all.ids()) {
    numbers.add(dropped.contains(id) ? kNo<CallableId> : interface.callables.add(std::move(all[id])));
    if (!dropped.contains(id))
      survivors.planned.push_back(id);
  }
  for (Type &type : interface.types) {
    if (dropped.contains(type.builder))
      type.kind = TypeKind::Object;
    for (CallableId *thunk : {&type.destructor, &type.builder, &type.viewer})
      if (isSet(*thunk))
        *thunk = numbers[*thunk];
  }
  dropHelpers(interface, failures.helpers);
  return survivors;
}

} // namespace allele::thunks
