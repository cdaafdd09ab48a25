#include "driver/assess/TracedCode.h"

#include "driver/project/Errors.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace allele::assess {
namespace {

using model::OutcomeKind;

std::vector<model::Function> functionsIn(std::string_view announcements) {
  std::set<std::string_view> units; // every process announces all of its own
  for (std::array<std::uint64_t, 2> heading = {}; announcements.size() >= sizeof heading;) {
    std::memcpy(heading.data(), announcements.data(), sizeof heading);
    announcements.remove_prefix(sizeof heading);
    if (heading[0] != ALLELE_ABI_VERSION || heading[1] > announcements.size())
      throw project::InputError("the tests were built with another version of Allele; build them again");
    units.insert(announcements.substr(0, heading[1]));
    announcements.remove_prefix(heading[1]);
  }
  std::vector<model::Function> functions;
  for (const std::string_view unit : units)
    std::ranges::move(model::decodeCode(unit).functions, std::back_inserter(functions));
  return functions;
}

} // namespace

bool precedes(const Mutant &first, const Mutant &second) {
  return std::tie(first.file, first.span, first.replacement) <
         std::tie(second.file, second.span, second.replacement);
}

TracedCode::TracedCode(std::string_view announcements, const Scope &scope) {
  const std::vector<model::Function> functions = functionsIn(announcements);
  std::map<std::string, bool> hasTests;
  for (const model::Function &function : functions)
    hasTests[function.file] |= function.name == "main" || function.name.ends_with("_Test::TestBody");
  std::erase_if(hasTests, [&](const auto &file) { return !scope(file.first, file.second); });

  std::set<std::uint64_t> ids;
  for (const model::Function &function : functions) {
    if (!hasTests.contains(function.file))
      continue;
    addEdges(function);
    for (const model::Mutant &mutant : function.mutants)
      if (const std::uint64_t id = idOf(function.file, mutant); ids.insert(id).second)
        mutants_.push_back({mutant, function.file, id});
  }
  std::ranges::sort(mutants_, precedes);
}

void TracedCode::addEdges(const model::Function &function) {
  const std::uint64_t first = firstIdOf(function);
  for (std::size_t index = 0; index < function.outcomes.size(); ++index) {
    const model::Outcome &outcome = function.outcomes[index];
    if (outcome.kind != OutcomeKind::Entry && outcome.kind != OutcomeKind::Branch &&
        outcome.kind != OutcomeKind::Block)
      continue;
    const Edge edge =
        edges_
            .try_emplace({{function.file, function.line}, function.column, outcome.region, outcome.side},
                         edges_.size())
            .first->second;
    edgeOfOutcome_[first + index] = edge;
    if (outcome.kind == OutcomeKind::Branch)
      lines_[{function.file, outcome.line}].leaving.insert(edge);
  }
  for (const model::Line &line : function.lines)
    for (const std::uint32_t outcome : line.outcomes)
      if (const auto edge = edgeOfOutcome_.find(first + outcome); edge != edgeOfOutcome_.end())
        lines_[{function.file, line.number}].leading.insert(edge->second);
}

std::vector<Edge> TracedCode::edgesOf(const std::vector<std::uint64_t> &outcomes) const {
  std::set<Edge> edges;
  for (const std::uint64_t outcome : outcomes)
    if (const auto edge = edgeOfOutcome_.find(outcome); edge != edgeOfOutcome_.end())
      edges.insert(edge->second);
  return {edges.begin(), edges.end()};
}

} // namespace allele::assess
