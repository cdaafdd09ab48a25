#include "runtime/model/Program.h"

#include <algorithm>
#include <array>

namespace allele::model {

bool Program::sees(UnitId unit, const std::string &file) const {
  return units[unit].source == file || std::ranges::count(units[unit].headers, file, &Header::path) != 0;
}

std::optional<std::uint64_t> Program::baseOffset(TypeId derived, TypeId base) const {
  if (derived == base)
    return 0;
  for (const Base &candidate : types[derived].bases)
    if (candidate.type == base)
      return candidate.offset;
  return std::nullopt;
}

std::optional<options::Criterion> Program::criterionOf(GoalId id) const {
  using options::Criterion;
  switch (goals[id].kind) {
  case OutcomeKind::Vector:
    return goals[id].isCombination ? std::optional(Criterion::Conditions) : std::nullopt;
  case OutcomeKind::Pair:
    return Criterion::DefUse;
  case OutcomeKind::Path:
    return Criterion::Path;
  case OutcomeKind::Transition:
    return Criterion::State;
  case OutcomeKind::Object:
    return Criterion::Object;
  default:
    return std::nullopt;
  }
}

const LinkedLine *Program::lineAt(const SourceLine &place) const {
  const auto keyOf = [&](const LinkedLine &line) {
    return std::tie(functions[line.function].file, line.number);
  };
  const auto found = std::ranges::lower_bound(lines, std::tie(place.file, place.line), {}, keyOf);
  return found != lines.end() && keyOf(*found) == std::tie(place.file, place.line) ? &*found : nullptr;
}

std::string bareNameOf(const std::string &name) {
  return name.substr(name.rfind(':') + 1);
}

bool isImplementationDetail(std::string_view name) {
  const std::string scope = "::" + std::string(name);
  return std::ranges::any_of(std::array{"::detail::", "::details::", "::internal::", "::impl::"},
                             [&](const char *hidden) { return scope.find(hidden) != std::string::npos; });
}

} // namespace allele::model
