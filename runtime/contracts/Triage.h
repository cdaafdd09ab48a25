// Decides whose fault a failure is. A test that breaks a rule teaches that rule, and is probable misuse;
// only what is left is the subject's fault.
#pragma once

#include "runtime/contracts/Cleanup.h"

#include <map>
#include <optional>

namespace allele::contracts {

struct Finding {
  std::string kind;
  model::FailureClass group = model::FailureClass::Other;
  AlleleCheck check = AlleleCheckOther;
  std::array<std::uint32_t, 8> stack = {};
  /// Why it is probably misuse; empty for a fault.
  std::string rule;
  sequence::Test test; // minimised
};

class Triage {
public:
  Triage(const model::Program &program, Contracts &contracts, Cleanup &cleanup, sequence::Runner &runner);

  /// Cheap for a failure that it has seen often. Gives each place once as misuse, and once as a fault.
  std::optional<Finding> examine(const sequence::Test &test, const sequence::Failure &failure);

private:
  struct Place {
    std::uint64_t sightings = 0;
    std::uint64_t innocentSightings = 0;
    bool isReported = false;
    bool isReportedAsYielding = false;
    bool isFault = false;
  };

  std::optional<sequence::Failure> reproduce(const sequence::Test &test, const sequence::Failure &like);
  sequence::Test initializedIfAlike(const sequence::Test &test, const sequence::Failure &like);
  sequence::Test bringNear(const sequence::Test &test, sequence::Failure &failure);
  std::string blame(const sequence::Test &test, const sequence::Failure &failure);
  void learnNonNull(const sequence::Test &test, const sequence::Failure &failure);
  bool hasUncheckedNumber(const sequence::Test &test);
  bool checksNothing(const sequence::Test &test, sequence::NodeId call);

  const model::Program &program_;
  Contracts &contracts_;
  Cleanup &cleanup_;
  sequence::Runner &runner_;
  std::map<std::uint64_t, Place> places_;
};

/// Whether a failure that was taken for misuse under this rule is a fault after all, if an analyser points at
/// its line. Those are the rules that only guess at a precondition, for want of any sign of one.
bool yieldsToAnalyser(std::string_view rule, bool expectsNull);
constexpr std::string_view kNullRule = "a pointer that the code follows must not be null";

/// Whether it looks like the call that a library wants before any other.
bool isGlobalInitializer(const model::LinkedCallable &callable);

/// What the calls alone show to be wrong with a test that failed in this way; empty if nothing.
/// The test must be normalised.
std::string_view findBrokenRule(const model::Program &program, const Contracts &contracts,
                                const sequence::Test &test, const sequence::Failure &failure);

/// For an access out of the bounds of one of the test's own arrays: learns by trial how long the array must
/// be. Returns the rule that the test broke, or nothing if the array was as long as the subject had a right
/// to expect.
std::optional<std::string> explainOverrun(const model::Program &program, Contracts &contracts,
                                          sequence::Runner &runner, const sequence::Test &test,
                                          const sequence::Failure &failure);

} // namespace allele::contracts
