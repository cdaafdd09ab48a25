#include "runtime/exec/Switches.h"

#include <algorithm>

namespace allele::exec {
namespace {

using model::indexOf;

Switches *current = nullptr;

} // namespace

Switches::Switches(const model::Program &program, std::span<std::uint8_t> bytes)
    : program_(program), bytes_(bytes), mutantOfSwitch_(bytes.size()), places_(bytes.size()),
      touched_(bytes.size()) {
  for (const model::LinkedMutant &mutant : program.mutants)
    for (const model::LinkedMutant::Copy &copy : mutant.copies)
      mutantOfSwitch_[indexOf(copy.own)] = mutant.goal;
  touchedSwitches_.reserve(bytes.size());
  current = this;
}

Switches::~Switches() {
  current = nullptr;
}

void Switches::set(std::span<const model::GoalId> mutants, AlleleSwitch position) {
  const auto put = [&](AlleleSwitch to) {
    for (const model::GoalId mutant : set_)
      for (const model::LinkedMutant::Copy &copy : program_.mutantOf(mutant).copies)
        bytes_[indexOf(copy.function)] = bytes_[indexOf(copy.own)] = to;
  };
  put(AlleleSwitchOff);
  set_.assign(mutants.begin(), mutants.end());
  put(position);
}

std::span<const sequence::Infection> Switches::takeInfections() {
  const std::size_t count = touchedSwitches_.size();
  for (const std::size_t index : touchedSwitches_)
    places_[index] = 0;
  touchedSwitches_.clear();
  return {touched_.data(), count};
}

void Switches::note(const std::uint8_t *own, std::uint64_t distance) {
  const std::size_t index = own - bytes_.data();
  if (places_[index] == 0) {
    touched_[touchedSwitches_.size()] = {mutantOfSwitch_[index], distance};
    touchedSwitches_.push_back(index);
    places_[index] = touchedSwitches_.size();
  }
  std::uint64_t &closest = touched_[places_[index] - 1].distance;
  closest = std::min(closest, distance);
}

} // namespace allele::exec

int __allele_mutant(const uint8_t *own, int differs, int64_t lhs, int64_t rhs) {
  if (*own == AlleleSwitchWatched) {
    const uint64_t gap = static_cast<uint64_t>(std::max(lhs, rhs)) - std::min(lhs, rhs);
    allele::exec::current->note(own, differs != 0 ? 0 : std::min(gap, UINT64_MAX - 2) + 1);
  }
  return *own == AlleleSwitchOn;
}
