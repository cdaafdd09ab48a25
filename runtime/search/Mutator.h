// Mutation of a test's calls and of their operands.
#pragma once

#include "runtime/search/Generator.h"
#include "runtime/search/Levers.h"
#include "runtime/search/Rates.h"
#include "runtime/search/ValueMutator.h"

namespace allele::search {

/// What the subject was seen to use, so that it is worth setting up.
struct Surroundings {
  bool readsStdin = false;
  bool usesFiles = false;
  bool allocates = false;
  std::span<const model::CallableId> globals; // their setters
};

class Mutator {
public:
  Mutator(const model::Program &program, const contracts::Contracts &contracts, const Catalog &catalog,
          Seeds &seeds, Random &random);

  /// The normalised test whose copies are mutated from now on. `favoured` are calls to insert more often.
  void setParent(const sequence::Test &parent, const Surroundings &surroundings = {},
                 std::span<const model::CallableId> favoured = {});
  const Anatomy &anatomy() const { return anatomy_; }

  /// Makes `test` afresh, with about so many calls. It leaves no parent set.
  void drawTest(sequence::Test &test, std::size_t calls);

  /// Each takes a copy of the parent, perhaps already changed by another, and says whether it changed it.
  bool mutate(sequence::Test &test, Operator mutation);
  bool mutateValue(sequence::Test &test);
  bool insertCall(sequence::Test &test);
  bool insertSetting(sequence::Test &test);
  /// Changes what the parent reads from standard input or a file, if it does.
  bool feed(sequence::Test &test);
  /// `holder` is one of the parent's nodes.
  bool changeOperand(sequence::Test &test, sequence::NodeId holder, std::uint32_t index);
  /// Calls it on the objects that the test has, through whatever accessors that takes. Unset if it cannot.
  sequence::NodeId insertAimed(sequence::Test &test, model::CallableId callable);
  /// The same, for a call that sets something by name in one of those objects. The name is its operand 1.
  sequence::NodeId insertKeyed(sequence::Test &test);

  /// The call that was last inserted, or the operand that was last changed.
  const Lever &lastChange() const { return lastChange_; }

private:
  sequence::NodeId addStep(sequence::Test &test, model::CallableId callable, std::size_t position,
                           Generator::Reuse reuse, sequence::NodeId given = model::kNo<sequence::NodeId>,
                           std::size_t givenIndex = 0);
  bool insert(sequence::Test &test, model::CallableId callable, std::size_t position,
              sequence::NodeId given = model::kNo<sequence::NodeId>, std::size_t givenIndex = 0);
  std::size_t pickUser(const sequence::Test &test, model::CallableId callable);
  void changePart(sequence::Test &test, sequence::NodeId call);
  bool insertConsumer(sequence::Test &test, std::size_t position);
  bool removeCall(sequence::Test &test);
  bool repeatCalls(sequence::Test &test);
  bool swapOperands(sequence::Test &test);
  bool moveCall(sequence::Test &test);
  bool swapCallable(sequence::Test &test);
  bool replaceOperand(sequence::Test &test, sequence::NodeId holder);
  bool replaceOperand(sequence::Test &test, sequence::NodeId holder, std::uint32_t index);
  bool resizeList(sequence::Test &test, sequence::NodeId list);
  bool mutateValue(sequence::Test &test, sequence::NodeId id);
  void noteChange(const sequence::Test &test, sequence::NodeId holder, std::uint32_t index);
  sequence::NodeId copyValue(sequence::Test &test, sequence::NodeId id, bool isResult = false);
  void insertPrelude(sequence::Test &test, std::size_t position);
  std::size_t drawPosition(const sequence::Test &test);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  const Catalog &catalog_;
  Random &random_;
  Generator generator_;
  Anatomy anatomy_;
  ValueMutator values_;

  Surroundings surroundings_;
  std::span<const model::CallableId> favoured_;
  Lever lastChange_;
  std::string scratch_;
  std::vector<sequence::NodeId> operands_;
};

} // namespace allele::search
