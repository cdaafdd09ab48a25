// What the user knows of how to reach a goal: values, and sequences of calls with gaps for the search to
// fill.
#pragma once

#include "runtime/search/Generator.h"

#include <map>

namespace allele::search {

struct HintedValue {
  enum class Kind : std::uint8_t { Free, Number, Text, Name };

  Kind kind = Kind::Free;
  long double number = 0;
  std::string text; // a Text's bytes, or a Name: a variable, an enumerator or a null pointer
};

/// An assignment to a field or a global is a call of its setter.
struct HintedCall {
  std::string result; // the variable that it makes, if any
  std::string name;
  bool hasReceiver = false;
  std::vector<HintedValue> arguments; // the receiver first; the last ones may be left out
};

using HintedCalls = std::vector<HintedCall>;

struct Hints {
  std::vector<HintedValue> values;
  std::vector<HintedCalls> sequences;
};

/// Those that the call may mean.
std::vector<model::CallableId> findCandidates(const model::Program &program, const HintedCall &call);

/// Makes tests of the user's sequences.
class HintFollower {
public:
  HintFollower(const model::Program &program, const contracts::Contracts &contracts, const Catalog &catalog,
               Seeds &seeds, Random &random, std::span<const HintedCalls> sequences);

  /// Of one of them, with a new choice of overloads and free values. False if those do not fit together.
  bool draw(sequence::Test &test);

private:
  bool addCall(sequence::Test &test, const HintedCall &call, model::CallableId callable);
  sequence::NodeId makeOperand(sequence::Test &test, const HintedValue &value,
                               const sequence::Referent &wanted) const;
  sequence::NodeId makeNumber(sequence::Test &test, long double number,
                              const sequence::Referent &wanted) const;
  sequence::NodeId makeText(sequence::Test &test, std::string_view text,
                            const sequence::Referent &wanted) const;

  const model::Program &program_;
  const Catalog &catalog_;
  Random &random_;
  Generator generator_;
  std::vector<HintedCalls> sequences_;
  std::map<const HintedCall *, std::vector<model::CallableId>> candidates_;
  std::map<std::string, sequence::NodeId> variables_;
};

} // namespace allele::search
