#include "runtime/criteria/Monitors.h"

#include "runtime/criteria/Pairs.h"
#include "runtime/criteria/Paths.h"
#include "runtime/criteria/Receivers.h"
#include "runtime/criteria/States.h"
#include "runtime/exec/Image.h"

#include <algorithm>

namespace allele::criteria {
namespace {

using options::Criterion;

/// Each is null outside a monitored run, and if its criterion is off.
struct {
  Paths *paths = nullptr;
  Pairs *pairs = nullptr;
  Receivers *receivers = nullptr;
  const exec::Evaluator *evaluator = nullptr;
  const std::uint8_t *firstCounter = nullptr;
} hooked;

template <class Part>
Part *pointerTo(std::optional<Part> &part) {
  return part ? &*part : nullptr;
}

class Monitors : public exec::Monitor {
public:
  Monitors(model::Program &program, const std::vector<Drawing> &drawings) : ledger_(program) {
    if (program.criteria.has(Criterion::Path))
      paths_.emplace(ledger_);
    if (program.criteria.has(Criterion::DefUse))
      pairs_.emplace(ledger_);
    if (program.criteria.has(Criterion::Object))
      receivers_.emplace(ledger_);
    if (program.criteria.has(Criterion::State))
      states_.emplace(ledger_, drawings);
  }

  bool hasGoals() const { return ledger_.counters.size() > own_.size(); }

  void beginRun(const exec::Evaluator *evaluator) override {
    std::ranges::fill(std::span(ledger_.counters).subspan(own_.size()), 0);
    if (!evaluator)
      return;
    hooked = {pointerTo(paths_), pointerTo(pairs_), pointerTo(receivers_), evaluator, own_.data()};
    if (paths_)
      paths_->beginRun();
    if (pairs_)
      pairs_->beginRun();
    if (states_)
      states_->beginRun(*evaluator);
  }

  void beforeCall(sequence::NodeId call) override {
    if (states_ && hooked.evaluator)
      states_->beforeCall(call);
  }

  void afterCall(sequence::NodeId call, bool /*threw*/) override {
    if (states_ && hooked.evaluator)
      states_->afterCall(call);
  }

  std::span<const std::uint8_t> counters() override {
    std::ranges::copy(own_, ledger_.counters.begin());
    return ledger_.counters;
  }

  void endRun(sequence::Execution &execution) override {
    execution.hasNews =
        hooked.evaluator && ((paths_ && paths_->hasNews()) || (states_ && states_->hasNews()));
    execution.pathProgress = paths_ ? paths_->progress() : 0;
    hooked = {};
    counters();
  }

  void bind() override {
    if (states_ && states_->hasNews())
      states_->bind();
    else
      paths_->bind();
  }

  sequence::PathAim aimAtPath(model::FunctionId function, std::uint64_t seed) override {
    return paths_->aimAt(function, seed);
  }

  std::vector<sequence::Binding> bindings() const override {
    std::vector<sequence::Binding> all;
    if (paths_)
      paths_->describe(all);
    if (states_)
      states_->describe(all);
    return all;
  }

  std::vector<sequence::Machine> machines() const override {
    return states_ ? states_->machines() : std::vector<sequence::Machine>();
  }

  std::vector<sequence::Deviation> findDeviations(const std::vector<bool> &covered) const override {
    return states_ ? states_->findDeviations(covered) : std::vector<sequence::Deviation>();
  }

private:
  std::span<const std::uint8_t> own_ = exec::counterBytes();
  Ledger ledger_;
  std::optional<Paths> paths_;
  std::optional<Pairs> pairs_;
  std::optional<Receivers> receivers_;
  std::optional<States> states_;
};

} // namespace

std::unique_ptr<exec::Monitor> makeMonitor(model::Program &program,
                                           const std::vector<std::filesystem::path> &machines) {
  std::vector<Drawing> drawings;
  std::ranges::transform(machines, std::back_inserter(drawings), readDrawing);
  auto monitors = std::make_unique<Monitors>(program, drawings);
  return monitors->hasGoals() ? std::move(monitors) : nullptr;
}

} // namespace allele::criteria

using allele::criteria::hooked;

uint32_t __allele_path_begin(const uint8_t *counter) {
  const std::uint32_t start = hooked.paths ? hooked.paths->top() : 0;
  __allele_path_arc(counter);
  return start;
}

void __allele_path_arc(const uint8_t *counter) {
  if (hooked.paths)
    hooked.paths->push(counter - hooked.firstCounter);
}

void __allele_path_restart(uint32_t start, const uint8_t *counter) {
  if (hooked.paths)
    hooked.paths->unwind(start);
  __allele_path_arc(counter);
}

void __allele_path_end(uint32_t start) {
  if (hooked.paths)
    hooked.paths->end(start);
}

void __allele_define(const uint8_t *counter, uint64_t address, uint64_t value) {
  if (hooked.pairs)
    hooked.pairs->define(counter - hooked.firstCounter, address, value);
}

void __allele_use(const uint8_t *counter, uint64_t address, uint64_t value) {
  if (hooked.pairs)
    hooked.pairs->use(counter - hooked.firstCounter, address, value);
}

void __allele_receive(const uint8_t *counter, const void *object) {
  if (hooked.receivers)
    hooked.receivers->receive(counter - hooked.firstCounter, object, *hooked.evaluator);
}
