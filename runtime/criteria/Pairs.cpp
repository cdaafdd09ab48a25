#include "runtime/criteria/Pairs.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace allele::criteria {
namespace {

using model::CounterId;

constexpr std::size_t kMostPairsOfAVariable = 20'000;

} // namespace

Pairs::Pairs(Ledger &ledger) : ledger_(ledger), places_(ledger.counters.size()), stores_(1 << kStoreBits) {
  const model::Program &program = ledger.program;
  std::map<std::string, std::array<std::vector<Access>, 2>> variables;
  for (const model::FunctionId id : program.functions.ids()) {
    const model::LinkedFunction &function = program.functions[id];
    for (std::uint32_t index = 0; function.isUnderTest && index < function.accesses.size(); ++index)
      if (const model::VariableAccess &access = function.accesses[index];
          program.goals[function.goals[access.outcome]].function == id)
        variables[access.variable][access.isDefinition].push_back({id, index});
  }
  std::uint32_t variable = 0;
  for (const auto &[uses, definitions] : variables | std::views::values)
    addVariable(variable++, definitions, uses);
}

void Pairs::addVariable(std::uint32_t variable, const std::vector<Access> &definitions,
                        const std::vector<Access> &uses) {
  model::Program &program = ledger_.program;
  const auto goalOf = [&](Access access) {
    const model::LinkedFunction &function = program.functions[access.function];
    return function.goals[function.accesses[access.index].outcome];
  };
  if (definitions.size() * uses.size() > kMostPairsOfAVariable) {
    const model::Outcome &first = program.outcomeOf(goalOf(definitions[0]));
    program.oversized.push_back(
        {options::Criterion::DefUse, program.functions[definitions[0].function].file, first.line,
         first.text + " has over " + std::to_string(kMostPairsOfAVariable) + " pairs"});
    return;
  }
  const auto place = [&](Access access, std::size_t offset) {
    for (const CounterId counter : program.goals[goalOf(access)].counters)
      places_[model::indexOf(counter)].place = {variable, static_cast<std::uint32_t>(offset)};
  };
  for (std::size_t index = 0; index < uses.size(); ++index)
    place(uses[index], index);
  for (const Access definition : definitions) {
    place(definition, pairs_.size());
    for (const Access use : uses)
      pairs_.push_back(addPair(definition, use));
  }
}

/// Unset if another store always lies between the two.
CounterId Pairs::addPair(Access definition, Access use) {
  const model::Program &program = ledger_.program;
  const model::LinkedFunction &writer = program.functions[definition.function];
  const model::LinkedFunction &reader = program.functions[use.function];
  const model::VariableAccess &store = writer.accesses[definition.index];
  const model::VariableAccess &load = reader.accesses[use.index];
  if (!(store.isOpen && load.isOpen) &&
      (definition.function != use.function || std::ranges::count(store.feeds, use.index) == 0))
    return model::kNo<CounterId>;

  const model::Outcome &set = writer.outcomes[store.outcome];
  const model::Outcome &used = reader.outcomes[load.outcome];
  const std::string file =
      writer.file == reader.file ? "" : std::filesystem::path(writer.file).filename().string();
  // A global's field has lost its name where the address is a constant.
  const std::string &name = used.text.find('#') == std::string::npos ? used.text : set.text;
  return ledger_.add({.function = use.function,
                      .parents = program.goals[reader.goals[load.outcome]].parents,
                      .origins = program.goals[writer.goals[store.outcome]].parents},
                     {.kind = model::OutcomeKind::Pair,
                      .line = used.line,
                      .text = model::describePair(name, file, set.line, store.column, used.line, load.column),
                      .definition = writer.file + ' ' + set.region});
}

} // namespace allele::criteria
