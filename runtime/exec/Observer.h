// Records what each call of a test does: its result, what it changes, what it throws and what it covers.
#pragma once

#include "runtime/exec/Monitor.h"

#include <map>

namespace allele::exec {

class Observer : public CallListener {
public:
  /// Fills in the parts of `execution` that only observations have.
  Observer(const model::Program &program, const Evaluator &evaluator, Monitor *monitor,
           sequence::Execution &execution);

  void beforeCall(sequence::NodeId call) override;
  void afterCall(sequence::NodeId call, bool threw) override;
  /// After the run. `exitStatus` is set if the current call ended the process.
  void finish(std::optional<int> exitStatus);

private:
  using Observations = std::vector<sequence::Observation>;

  Observations describeState(sequence::NodeId id) const;
  void describeResult(sequence::NodeId call, Observations &out) const;
  void describeChanges(Observations &out) const;
  void describe(sequence::Observation where, std::byte *address, Observations &out) const;
  void describeFields(const sequence::Observation &where, std::byte *address, Observations &out) const;
  void describeArray(sequence::Observation where, std::byte *address, std::size_t count,
                     Observations &out) const;
  sequence::Observation describePointer(sequence::Observation where, model::TypeId pointee,
                                        const std::byte *pointer) const;
  bool isInSight(model::TypeId type) const;
  std::string nameOfCurrentException() const;
  void attributeGoals(sequence::NodeId call);

  const model::Program &program_;
  const Evaluator &evaluator_;
  Monitor *monitor_; // may be null
  sequence::Execution &execution_;
  std::map<sequence::NodeId, Observations> before_;
  std::uint16_t earlierEffects_ = 0;
};

} // namespace allele::exec
