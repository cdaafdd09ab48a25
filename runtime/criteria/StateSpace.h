// The states of one class: the values of its enum and flag fields, and their names.
#pragma once

#include "runtime/sequence/Suite.h"

#include <array>

namespace allele::criteria {

constexpr std::size_t kMostStateFields = 8;
using State = std::array<std::uint32_t, kMostStateFields>;

class StateSpace {
public:
  /// Of a field that holds none of its values, as before it is initialised.
  static constexpr std::uint32_t kUnknown = UINT32_MAX - 1;

  /// Takes the first few fields, enums before flags.
  explicit StateSpace(std::vector<model::StateField> fields);
  /// Takes only the fields that these names of states speak of.
  StateSpace(std::vector<model::StateField> fields, const std::vector<std::string> &names);

  bool empty() const { return fields_.empty(); }
  State read(const std::byte *object) const;
  /// As "Idle", or "mode=Fast phase=Idle isOpen".
  std::string nameOf(const State &state) const;
  /// Nothing if the name is no state's. A flag that it leaves out is off.
  std::optional<State> parse(const std::string &name) const;
  /// The enumerators that none of the states has.
  std::vector<std::string> valuesBesides(const std::vector<State> &states) const;
  std::vector<sequence::StateCheck::Bits> bitsOf(const State &state) const;

private:
  std::vector<model::StateField> fields_;
};

} // namespace allele::criteria
