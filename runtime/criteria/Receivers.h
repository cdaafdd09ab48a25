// The `object` criterion: each virtual or inherited method on each concrete class, and each virtual call with
// each class that it could meet.
#pragma once

#include "runtime/criteria/Ledger.h"
#include "runtime/exec/Evaluator.h"

#include <array>
#include <map>

namespace allele::criteria {

class Receivers {
public:
  /// Adds the goals.
  explicit Receivers(Ledger &ledger);

  /// For the hook, which allocates nothing. `counter` is that of a method's entry, or of a call's probe.
  void receive(std::size_t counter, const void *object, const exec::Evaluator &evaluator);

private:
  struct Expectation {
    const model::LinkedClass *receiver;
    model::CounterId counter;
  };
  struct KnownTable {
    const void *table = nullptr;
    const model::LinkedClass *owner = nullptr;
  };

  void expect(model::GoalId probe, const model::LinkedClass &receiver, const std::string &text);
  const model::LinkedClass *dynamicClassOf(const void *object);
  bool isTestsOwn(const void *object, const model::LinkedClass &receiver,
                  const exec::Evaluator &evaluator) const;

  Ledger &ledger_;
  std::map<std::string_view, const model::LinkedClass *> byKey_;
  std::map<std::string, std::vector<model::GoalId>> constructors_; // their entries, by the class's name
  std::vector<std::vector<Expectation>> expected_;                 // by the code's counters
  std::array<KnownTable, 256> tables_;
};

} // namespace allele::criteria
