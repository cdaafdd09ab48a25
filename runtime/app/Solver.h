// Runs allele-solve, in a process of its own so that Z3 stays out of the subject's, and puts the agenda's
// questions to it.
#pragma once

#include "runtime/app/Messages.h"
#include "runtime/app/Worker.h"
#include "runtime/solving/Agenda.h"

namespace allele::app {

class Solver {
public:
  /// If it `countsTime`, an allowance is spent by the clock. Otherwise it is spent in steps, and results
  /// repeat.
  Solver(const model::Program &program, const contracts::Contracts &contracts,
         solving::Agenda::IsCovered isCovered, bool countsTime);

  /// Starts to work through the agenda. If the solver is missing or keeps failing, says so once.
  void consult(Consultation consultation);
  /// Null unless it waits for an answer.
  os::Channel *channel() { return query_ ? &channel_ : nullptr; }
  /// Does not wait. Nothing until the allowance is spent, there are tests to try, or no question is left.
  std::optional<Advice> poll();
  /// Leaves the current query unanswered.
  Advice abandon();

  sequence::Proofs proofs() const;

private:
  bool askNext();
  void start();
  void take(const solving::Answer &answer);
  Advice conclude();

  const model::Program &program_;
  solving::Agenda agenda_;
  bool countsTime_;
  std::optional<os::Process> process_;
  os::Channel channel_;
  unsigned failures_ = 0;
  std::uint64_t allowance_ = 0;
  unsigned rank_ = 0;
  Advice advice_;
  std::optional<solving::Query> query_;
  Clock::time_point askedAt_;
  Clock::time_point overdueAt_;
  Clock::duration timeSpent_ = {};
};

} // namespace allele::app
