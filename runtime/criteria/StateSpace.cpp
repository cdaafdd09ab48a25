#include "runtime/criteria/StateSpace.h"

#include "runtime/model/Spelling.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <iterator>
#include <sstream>

namespace allele::criteria {
namespace {

using model::StateField;
using Value = std::pair<std::uint32_t, std::string>;

/// A plain integer with more than this is no state.
constexpr std::uint32_t kHighestNumber = 1023;

std::vector<std::string> wordsOf(std::string name) {
  std::ranges::replace(name, ',', ' ');
  std::istringstream stream(name);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string stemOf(const std::string &name) {
  return name.substr(0, name.find_last_not_of('_') + 1);
}

/// The value that the word gives the field, if it speaks of it: "Idle", "phase=Idle", "isOpen" or "!isOpen".
std::optional<std::uint32_t> valueIn(std::string word, const StateField &field) {
  const std::size_t equals = word.find('=');
  if (equals != std::string::npos && stemOf(word.substr(0, equals)) != stemOf(field.name))
    return std::nullopt;
  word.erase(0, equals + 1);
  if (equals != std::string::npos && word == "?")
    return StateSpace::kUnknown;
  if (field.isFlag)
    return stemOf(word.substr(word.starts_with('!'))) == stemOf(field.name)
               ? std::optional<std::uint32_t>(!word.starts_with('!'))
               : std::nullopt;
  if (const auto named = std::ranges::find(field.values, model::bareNameOf(word), &Value::second);
      named != field.values.end())
    return named->first;
  std::uint32_t number = 0;
  const char *end = word.data() + word.size();
  return field.values.empty() && !word.empty() && std::from_chars(word.data(), end, number).ptr == end
             ? std::optional(number)
             : std::nullopt;
}

std::vector<StateField> mentioned(std::vector<StateField> fields, const std::vector<std::string> &names) {
  const std::vector<std::string> words = wordsOf(model::join(names, " "));
  std::erase_if(fields, [&](const StateField &field) {
    return std::ranges::none_of(words,
                                [&](const std::string &word) { return valueIn(word, field).has_value(); });
  });
  return fields;
}

} // namespace

StateSpace::StateSpace(std::vector<StateField> fields) {
  for (const bool isFlag : {false, true})
    for (StateField &field : fields)
      if (field.isFlag == isFlag && fields_.size() < kMostStateFields)
        fields_.push_back(std::move(field));
}

StateSpace::StateSpace(std::vector<StateField> fields, const std::vector<std::string> &names)
    : StateSpace(mentioned(std::move(fields), names)) {}

State StateSpace::read(const std::byte *object) const {
  State state = {};
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const StateField &field = fields_[index];
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, object + field.bitOffset / 8, (field.bitOffset % 8 + field.bitWidth + 7) / 8);
    const auto value =
        static_cast<std::uint32_t>(bytes >> field.bitOffset % 8 & ((std::uint64_t{1} << field.bitWidth) - 1));
    const bool isValid = field.values.empty()
                             ? value <= (field.isFlag ? 1 : kHighestNumber)
                             : std::ranges::find(field.values, value, &Value::first) != field.values.end();
    state[index] = isValid ? value : kUnknown;
  }
  return state;
}

std::string StateSpace::nameOf(const State &state) const {
  const bool isAlone = std::ranges::count(fields_, false, &StateField::isFlag) == 1;
  std::vector<std::string> words;
  std::vector<std::string> flagsOff;
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const StateField &field = fields_[index];
    const std::string name = stemOf(field.name);
    const auto named = std::ranges::find(field.values, state[index], &Value::first);
    if (state[index] == kUnknown)
      words.push_back(name + "=?");
    else if (field.isFlag && state[index] == 0)
      flagsOff.push_back("!" + name);
    else if (field.isFlag)
      words.push_back(name);
    else if (named != field.values.end())
      words.push_back((isAlone ? "" : name + "=") + named->second);
    else
      words.push_back(name + "=" + std::to_string(state[index]));
  }
  return model::join(words.empty() ? flagsOff : words, " ");
}

std::optional<State> StateSpace::parse(const std::string &name) const {
  std::vector<std::string> words = wordsOf(name);
  const bool isBlank = words.empty();
  State state = {};
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const auto word = std::ranges::find_if(
        words, [&](const std::string &candidate) { return valueIn(candidate, fields_[index]).has_value(); });
    if (word == words.end() && !fields_[index].isFlag)
      return std::nullopt;
    if (word != words.end()) {
      state[index] = *valueIn(*word, fields_[index]);
      words.erase(word);
    }
  }
  return words.empty() && !isBlank ? std::optional(state) : std::nullopt;
}

std::vector<std::string> StateSpace::valuesBesides(const std::vector<State> &states) const {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < fields_.size(); ++index)
    for (const auto &[value, name] : fields_[index].values)
      if (std::ranges::none_of(states, [&](const State &state) { return state[index] == value; }))
        names.push_back(name);
  return names;
}

std::vector<sequence::StateCheck::Bits> StateSpace::bitsOf(const State &state) const {
  std::vector<sequence::StateCheck::Bits> bits;
  for (std::size_t index = 0; index < fields_.size(); ++index)
    if (state[index] != kUnknown)
      bits.push_back({fields_[index].bitOffset, fields_[index].bitWidth, state[index]});
  return bits;
}

} // namespace allele::criteria
