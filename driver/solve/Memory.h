// Memory as objects, and a log of the writes to them, each with the path that it is on. A read looks back
// through the log for what it may see, so no state is ever copied or merged, and Z3 needs no arrays.
#pragma once

#include "driver/solve/Paths.h"

#include <map>

namespace llvm {
class Constant;
class GlobalValue;
} // namespace llvm

namespace allele::solve {

/// A proof starts from any state, and takes everything that it does not know as able to be anything. A replay
/// starts as the program does, and hopes for the best: its result is only a test to try.
enum class Mode : bool { Proof, Replay };

enum class Storage : std::uint8_t {
  Private, // a local whose address goes nowhere
  Shared,  // any other variable
  Heap,
  Constant,
  Unknown, // what some pointer points at, which may be any object that is not private
  Either,  // one of two others
};

class Memory {
public:
  Memory(Terms &terms, Paths &paths, const llvm::DataLayout &layout, Mode mode);

  /// A pointer to a new object. Without `contents`, it holds anything.
  Term create(Storage storage, const std::optional<Term> &size, const llvm::Constant *contents = nullptr);
  /// Of a constant that is no struct or array.
  Term valueOf(const llvm::Constant &constant);
  /// Null unless the pointer is surely the address of one.
  const llvm::GlobalValue *globalAt(const Term &pointer);
  std::optional<Term> sizeAt(const Term &pointer);

  /// A pointer's address; any other term as it is.
  Term flatten(const Term &term);
  Term moved(const Term &pointer, const Term &offset);
  /// These keep track of what pointers point into.
  Term choose(const Term &condition, const Term &ifTrue, const Term &ifFalse);
  Term compare(Terms::Predicate predicate, const Term &lhs, const Term &rhs);
  Term subtract(const Term &lhs, const Term &rhs);

  Term read(const Path *path, const Term &pointer, unsigned size);
  void write(const Path *path, const Term &pointer, const Term &value);
  void fill(const Path *path, const Term &pointer, const Term &byte, const Term &size);
  void copy(const Path *path, const Term &to, const Term &from, const Term &size);
  /// From now on, the object holds anything.
  void forget(const Path *path, const Term &pointer);
  /// The same, for all that are not private or constant.
  void forgetShared(const Path *path);
  void release(const Path *path, const Term &pointer);
  /// Code that is not followed may have released anything.
  void releaseAny(const Path *path) { releases_.push_back({path, 0, Term::truth(true)}); }

  // Where nothing is known, a proof gets the answer that would spoil it, and a replay the other.
  Term isNull(const Term &pointer);
  Term isOutside(const Term &pointer, const Term &size);
  /// Whether it is neither null nor the start of a block.
  Term isNoBlock(const Term &pointer);
  Term isReleased(const Path *path, const Term &pointer);
  Term isUnwritten(const Path *path, const Term &pointer, unsigned size);
  /// Whether the block is live, for all that is sure.
  Term isHeld(const Path *path, const Term &block);

  /// Of looking through the log, in instructions.
  std::uint64_t work() const { return work_ / 16; }

private:
  struct Object {
    Storage storage = Storage::Unknown;
    Term base;
    std::optional<Term> size;
    const llvm::Constant *contents = nullptr;
    const llvm::GlobalValue *global = nullptr;
    std::vector<std::uint32_t> writes;
    // Either.
    Term condition;
    std::array<Term, 2> pointers;
    unsigned depth = 0;
  };
  enum class Source : std::uint8_t { Value, Fill, Copy, Anything };
  struct Write {
    Source source = Source::Value;
    const Path *path = nullptr;
    Term pointer; // into no object if all shared ones are forgotten
    Term size;
    Term value; // for a copy, where from
    Term when = Term::truth(true);
  };
  struct Release {
    const Path *path;
    ObjectId object;
    Term when;
  };
  struct Overlap {
    Term distance; // from the write's start to the read's
    Term touches;
    Term covers;
  };

  Term asPointer(const Term &term);
  /// Applies `visit` to each object that the pointer may be into, and chooses between the results.
  Term across(const Term &pointer, llvm::function_ref<Term(const Term &)> visit);
  void log(Write write);
  Term readBefore(std::size_t end, const Path *path, const Term &pointer, unsigned size);
  Term readOne(std::size_t end, const Path *path, const Term &pointer, unsigned size);
  std::optional<Overlap> overlapOf(const Write &write, const Term &pointer, unsigned size);
  Term partOf(std::size_t write, const Term &distance, unsigned size);
  Term initial(const Term &pointer, unsigned size);
  Term anything(std::size_t write, const Term &pointer, unsigned size);
  bool isIdentified(ObjectId object) const {
    return object != 0 && objects_[object].storage < Storage::Unknown;
  }
  bool isShared(ObjectId object) const;
  Term unsure() const { return Term::truth(mode_ == Mode::Proof); }

  Terms &terms_;
  Paths &paths_;
  const llvm::DataLayout &layout_;
  Mode mode_;
  std::deque<Object> objects_;
  ObjectId absolute_; // what a known address with no object is an offset into
  llvm::DenseMap<const llvm::GlobalValue *, Term> globals_;
  llvm::DenseMap<Z3_ast, ObjectId> unknowns_;
  std::deque<Write> writes_;
  std::vector<std::uint32_t> sharedWrites_;
  std::vector<Release> releases_;
  /// So that reading one place twice gives one value.
  std::map<std::tuple<std::size_t, ObjectId, Z3_ast, std::uint64_t, unsigned>, Term> unknownValues_;
  std::uint64_t work_ = 0;
};

} // namespace allele::solve
