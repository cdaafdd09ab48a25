// The genetic operators: mutation of values and of calls, and crossover.
#pragma once

#include "runtime/search/Anatomy.h"
#include "runtime/search/Generator.h"
#include "runtime/search/Guidance.h"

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

  void setGuidance(Guidance guidance) { guidance_ = std::move(guidance); }

  /// The normalised test whose copies are mutated from now on. `favoured` are calls to insert more often.
  void setParent(const sequence::Test &parent, const Surroundings &surroundings = {},
                 std::span<const model::CallableId> favoured = {});
  const Anatomy &anatomy() const { return anatomy_; }

  /// Each takes a copy of the parent, perhaps already changed by another, and says whether it changed it.
  bool mutate(sequence::Test &test);
  bool mutateValue(sequence::Test &test);
  bool insertCall(sequence::Test &test);
  bool insertSetting(sequence::Test &test);
  /// Adds the calls of `mate`, which is normalised, and often points them at the test's own objects.
  bool cross(sequence::Test &test, const sequence::Test &mate);

  /// Gives one of the parent's calls an object that `mate` has built up, in place of its own.
  bool graft(sequence::Test &test, const sequence::Test &mate);

private:
  bool insert(sequence::Test &test, model::CallableId callable, std::size_t position,
              sequence::NodeId given = model::kNo<sequence::NodeId>, std::size_t givenIndex = 0);
  void changePart(sequence::Test &test, sequence::NodeId call);
  bool insertConsumer(sequence::Test &test, std::size_t position);
  bool removeCall(sequence::Test &test);
  bool repeatCalls(sequence::Test &test);
  bool moveCall(sequence::Test &test);
  bool swapCallable(sequence::Test &test);
  bool replaceOperand(sequence::Test &test);
  bool resizeList(sequence::Test &test, sequence::NodeId list);
  bool mutateScalar(sequence::Test &test, sequence::NodeId id);
  bool mutateBuffer(sequence::Test &test, sequence::NodeId id);
  bool mutateLength(sequence::Test &test, sequence::NodeId id);
  sequence::NodeId pickValue(const sequence::Test &test);
  sequence::NodeId copyValue(sequence::Test &test, sequence::NodeId id, bool isResult = false);
  void insertPrelude(sequence::Test &test, std::size_t position);
  std::size_t drawPosition(const sequence::Test &test);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  const Catalog &catalog_;
  Seeds &seeds_;
  Random &random_;
  Generator generator_;
  Bytes bytes_;
  Guidance guidance_;

  Anatomy anatomy_;
  Surroundings surroundings_;
  std::span<const model::CallableId> favoured_;
  std::string scratch_;
  std::vector<sequence::NodeId> operands_;
};

/// Past this, a test gets no more calls.
constexpr std::size_t kMostCalls = 64;

} // namespace allele::search
