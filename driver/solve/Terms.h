// Bit-vector terms. What is known stays a number, so that a test's fixed part runs without Z3.
#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/IR/InstrTypes.h>
#include <z3.h>

#include <cstdint>
#include <optional>
#include <unordered_map>

namespace allele::solve {

using ObjectId = std::uint32_t;
constexpr unsigned kAddressWidth = 64;

struct Term {
  llvm::APInt value = llvm::APInt(1, 0); // gives the width, and the value too unless there is a `formula`
  Z3_ast formula = nullptr;              // of Z3's Boolean sort if it is one bit wide
  /// If not 0, it is a pointer into that object, and the rest is the offset. Only Memory heeds this.
  ObjectId object = 0;

  static Term of(unsigned width, std::uint64_t value) { return {llvm::APInt(width, value, false, true)}; }
  static Term truth(bool value) { return of(1, value); }
  static Term offset(std::uint64_t value) { return of(kAddressWidth, value); }

  unsigned width() const { return value.getBitWidth(); }
  bool isKnown() const { return !formula; }
  bool isTrue() const { return !formula && value.isOne(); }
  bool isFalse() const { return !formula && value.isZero(); }
  bool hasSameBits(const Term &other) const {
    return formula == other.formula && (formula || value == other.value);
  }
};

/// Owns a Z3 context, and with it every formula. An error of Z3's throws std::runtime_error.
class Terms {
public:
  using Opcode = llvm::Instruction::BinaryOps;
  using Predicate = llvm::CmpInst::Predicate;

  Terms();
  ~Terms();
  Terms(const Terms &) = delete;
  Terms &operator=(const Terms &) = delete;

  Z3_context context() const { return context_; }
  /// How many formulas it has made, which stands in for its size.
  std::uint64_t count() const { return count_; }

  int variables() const { return symbols_; }

  Term fresh(unsigned width);
  /// A shift by the width or more, and a division by zero, may give anything.
  Term binary(Opcode opcode, const Term &lhs, const Term &rhs);
  Term add(const Term &lhs, const Term &rhs) { return binary(llvm::Instruction::Add, lhs, rhs); }
  Term subtract(const Term &lhs, const Term &rhs) { return binary(llvm::Instruction::Sub, lhs, rhs); }
  Term both(const Term &lhs, const Term &rhs) { return binary(llvm::Instruction::And, lhs, rhs); }
  Term either(const Term &lhs, const Term &rhs) { return binary(llvm::Instruction::Or, lhs, rhs); }
  Term negate(const Term &truth);
  Term compare(Predicate predicate, const Term &lhs, const Term &rhs);
  Term equal(const Term &lhs, const Term &rhs) { return compare(llvm::CmpInst::ICMP_EQ, lhs, rhs); }
  Term isBelow(const Term &lhs, const Term &rhs) { return compare(llvm::CmpInst::ICMP_ULT, lhs, rhs); }
  Term choose(const Term &condition, const Term &ifTrue, const Term &ifFalse);
  Term resize(const Term &term, unsigned width, bool isSigned = false);
  Term slice(const Term &term, unsigned lowestBit, unsigned width);
  Term join(const Term &high, const Term &low);

  /// Of the Boolean sort, for a term of one bit.
  Z3_ast asTruth(const Term &term);
  /// Of a bit-vector sort, whatever the width.
  Z3_ast asBits(const Term &term);
  Term fromTruth(Z3_ast formula);
  Term fromBits(Z3_ast formula, unsigned width);

private:
  /// A formula that only chooses among a few numbers, as flags and the numbers of MC/DC vectors do. Working
  /// on each number apart keeps arithmetic out of the formula, and shows what it can never be.
  struct Choice {
    Term condition;
    Term ifTrue;
    Term ifFalse;
    unsigned numbers = 0;
  };

  Term connect(Opcode opcode, const Term &lhs, const Term &rhs);
  unsigned numbersIn(const Term &term) const;
  /// Nothing unless the term is a Choice.
  std::optional<Term> forEachNumber(const Term &term, llvm::function_ref<Term(const Term &)> operation);

  Z3_context context_;
  std::unordered_map<Z3_ast, Choice> choices_;
  std::uint64_t count_ = 0;
  int symbols_ = 0;
};

} // namespace allele::solve
