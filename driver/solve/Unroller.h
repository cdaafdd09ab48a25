// Bounded model checking (Biere, Cimatti, Clarke and Zhu, 1999), in the manner of CBMC: runs the code on
// terms, block by block, with loops unrolled, calls followed, and paths merged where they meet.
//
// It departs from that in what it does at a bound. A replay stops there. A proof goes on with one turn of the
// loop, or one call, in which all that could have been written holds anything. That stands for any number of
// turns, so no proof depends on a bound.
#pragma once

#include "driver/solve/Divergence.h"
#include "driver/solve/Library.h"
#include "driver/solve/Traps.h"

namespace allele::solve {

class Unroller {
public:
  /// Where control is after a call, and the result. The path is null if it never returns.
  struct Return {
    const Path *path = nullptr;
    Parts result;
  };

  Unroller(World &world, Traps &traps, const solving::Effort &effort)
      : world_(world), terms_(world.terms), memory_(world.memory), traps_(traps), effort_(effort),
        library_(world) {}

  /// A replay then calls the copy in place of the original. A proof starts in it.
  void mutate(Divergence &divergence, const llvm::Function *original, const llvm::Function *copy) {
    divergence_ = &divergence;
    original_ = original;
    copy_ = copy;
  }
  Return run(const Body &body, const Path *path, llvm::ArrayRef<Parts> arguments);

  /// Whether more effort would have followed more of the code.
  bool isApproximate() const { return isApproximate_; }
  std::uint64_t work() const { return instructions_ + memory_.work() + terms_.count() - termsAtStart_; }

private:
  using Values = llvm::DenseMap<const llvm::Value *, Parts>;
  struct Arrival {
    const Path *path;
    Parts values; // those of all the block's phis, or what is returned
  };
  struct Frame {
    const Body &body;
    const Blocks *useful; // null if all are
    const Ranges *ranges;
    Values values = Values();
    std::unordered_map<const llvm::BasicBlock *, std::vector<Arrival>> arrivals;
    std::vector<Arrival> returns;
  };

  void runParts(Frame &frame, const Region &region);
  void runLoop(Frame &frame, const Region &loop);
  void generalise(Frame &frame, const Region &loop, Arrival &arrival);
  void runBlock(Frame &frame, const llvm::BasicBlock &block);
  void branch(Frame &frame, const llvm::Instruction &terminator, const Path *path);
  void go(Frame &frame, const llvm::BasicBlock &from, const llvm::BasicBlock &to, const Path *path);
  Arrival merge(std::vector<Arrival> arrivals);
  Parts valueOf(Frame &frame, const llvm::Value &value);

  // Each gives the path that goes on, or null.
  const Path *step(Frame &frame, const llvm::Instruction &instruction, const Path *path);
  const Path *access(const llvm::Instruction &at, const Path *path, const Term &pointer, const Term &size,
                     bool isRead);
  const Path *assume(const Path *path, const Term &holds);
  const Path *mark(const llvm::CallBase &call, const Path *path, llvm::ArrayRef<Parts> arguments);
  Return runIntrinsic(const llvm::CallBase &call, const Path *path, llvm::ArrayRef<Parts> arguments);
  Return runCall(Frame &frame, const llvm::CallBase &call, const Path *path, llvm::ArrayRef<Parts> arguments);
  std::optional<Return> runLibraryCall(const llvm::CallBase &call, const llvm::Function &callee,
                                       const Path *path, llvm::ArrayRef<Parts> arguments);
  const Body *bodyToFollow(const llvm::CallBase &call, const llvm::Function &callee);
  void forgetAll(const Path *path);
  void observe(const Path *path, llvm::ArrayRef<Parts> values);
  Parts evaluate(const llvm::Instruction &instruction, const Path *path, llvm::ArrayRef<Parts> operands);

  bool isProof() const { return world_.mode == Mode::Proof; }
  bool isSpent() const { return work() > effort_.instructions; }

  World &world_;
  Terms &terms_;
  Memory &memory_;
  Traps &traps_;
  const solving::Effort &effort_;
  Library library_;
  Divergence *divergence_ = nullptr;
  const llvm::Function *original_ = nullptr;
  const llvm::Function *copy_ = nullptr;
  std::vector<const llvm::Function *> stack_;
  std::uint32_t line_ = 0; // in the outermost function
  std::uint32_t generalisedLoops_ = 0;
  std::uint64_t instructions_ = 0;
  std::uint64_t termsAtStart_ = terms_.count();
  bool isApproximate_ = false;
};

} // namespace allele::solve
