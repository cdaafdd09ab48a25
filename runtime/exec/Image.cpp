#include "runtime/exec/Image.h"

#include <stdexcept>

// The linker defines these around each section that some object has.
extern "C" {
[[gnu::weak]] extern const AlleleUnit __start_allele_units[], __stop_allele_units[];
[[gnu::weak]] extern std::uint8_t __start_allele_counters[], __stop_allele_counters[];
[[gnu::weak]] extern std::uint8_t __start_allele_watch[], __stop_allele_watch[];
[[gnu::weak]] extern std::uint8_t __start_allele_mutants[], __stop_allele_mutants[];
}

namespace allele::exec {
namespace {

model::LinkInput decode(const AlleleUnit &unit) {
  if (unit.version != ALLELE_ABI_VERSION)
    throw std::runtime_error(
        "an object file was compiled by another version of the plugin; compile it again");
  model::LinkInput input;
  if (unit.interface)
    input.interface = model::decodeInterface({unit.interface, unit.interfaceSize});
  input.code = model::decodeCode({unit.code, unit.codeSize});
  for (const AlleleFunction &function : std::span(unit.functions, input.code.functions.size()))
    input.placements.push_back({static_cast<model::CounterId>(function.counters - counterBytes().data()),
                                static_cast<model::SiteId>(function.watch - watchBytes().data()),
                                function.switches
                                    ? static_cast<model::SwitchId>(function.switches - switchBytes().data())
                                    : model::kNo<model::SwitchId>});
  for (const void *address : std::span(unit.imports, input.code.imports.size()))
    input.isUndefined.push_back(address == nullptr);
  return input;
}

} // namespace

std::span<const AlleleUnit> embeddedUnits() {
  return {+__start_allele_units, +__stop_allele_units};
}

std::span<std::uint8_t> switchBytes() {
  return {+__start_allele_mutants, +__stop_allele_mutants};
}

std::span<std::uint8_t> counterBytes() {
  return {+__start_allele_counters, +__stop_allele_counters};
}

std::span<std::uint8_t> watchBytes() {
  return {+__start_allele_watch, +__stop_allele_watch};
}

model::Program loadProgram(model::LinkSettings settings) {
  if (embeddedUnits().empty())
    throw std::runtime_error(
        "nothing in this program was compiled with -fpass-plugin=$(allele config plugin)");
  std::vector<model::LinkInput> inputs;
  for (const AlleleUnit &unit : embeddedUnits())
    inputs.push_back(decode(unit));
  settings.counterCount = counterBytes().size();
  settings.siteCount = watchBytes().size();
  return model::link(inputs, settings);
}

} // namespace allele::exec
