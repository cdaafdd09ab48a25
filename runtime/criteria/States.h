// The `state` criterion: reads the state of each object before and after each of a test's calls.
#pragma once

#include "runtime/criteria/Drawing.h"
#include "runtime/criteria/Ledger.h"
#include "runtime/criteria/StateSpace.h"
#include "runtime/exec/Evaluator.h"
#include "runtime/sequence/Binder.h"

#include <map>

namespace allele::criteria {

class States {
public:
  /// Adds slots for what is found, and goals for what is intended. Throws std::runtime_error, naming the file
  /// and the cause, if a drawing does not fit the subject.
  States(Ledger &ledger, const std::vector<Drawing> &drawings);

  void beginRun(const exec::Evaluator &evaluator);
  // Neither allocates.
  void beforeCall(sequence::NodeId call);
  void afterCall(sequence::NodeId call);

  bool hasNews() const { return news_.has_value(); }
  void bind();
  void describe(std::vector<sequence::Binding> &bindings) const;
  std::vector<sequence::Machine> machines() const;
  std::vector<sequence::Deviation> findDeviations(const std::vector<bool> &covered) const;

private:
  /// A call, by its name, in a state; or in none, if it makes the object.
  struct Event {
    std::uint32_t call = 0;
    std::optional<State> from;

    auto operator<=>(const Event &) const = default;
  };
  using Transition = std::pair<Event, State>;
  struct Known {
    model::CounterId counter;
    model::CallableId callable;
    bool isIntended;
  };
  struct Machine {
    const model::LinkedClass *owner;
    StateSpace space;
    std::map<std::string, model::CallableId> calls; // that take or make it
    std::map<Transition, Known> transitions;
    /// For an intended machine: the events that it has, whatever comes of them.
    std::map<Event, model::CounterId> attempts;
    bool isIntended = false;
    bool checksStart = false;
    std::vector<model::CounterId> freeSlots;
  };
  /// What is known of a test's node in this run.
  struct Object {
    std::optional<State> state;
    bool isInvented = false; // the test has set its state by hand, so what follows is no transition
  };
  struct News {
    Machine *machine;
    Transition transition;
    model::CallableId callable;
  };

  std::map<std::string, model::CallableId> findCalls(const model::LinkedClass &owner) const;
  void intend(Machine &machine, const Drawing &drawing);
  void addIntention(Machine &machine, const Transition &transition, model::CallableId callable);
  Machine *machineOf(sequence::NodeId id);
  std::optional<State> read(const Machine &machine, sequence::NodeId id) const;
  static bool mayStartBlank(const Machine &machine);
  void note(Machine &machine, Transition transition, model::CallableId callable);
  sequence::Machine::Transition spell(const Machine &machine, const Transition &transition,
                                      const Known &known) const;
  sequence::Binding bindingOf(const Machine &machine, const Transition &transition, const Known &known) const;

  Ledger &ledger_;
  const model::Program &program_;
  std::vector<Machine> machines_;
  model::Table<model::TypeId, std::uint32_t> machineOfType_; // from 1
  model::Table<model::CallableId, std::uint32_t> names_;     // overloads share a number; from 1
  const exec::Evaluator *evaluator_ = nullptr;
  model::Table<sequence::NodeId, Object> objects_;
  std::optional<News> news_;
};

} // namespace allele::criteria
