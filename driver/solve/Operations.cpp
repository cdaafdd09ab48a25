#include "driver/solve/Operations.h"

#include "driver/solve/Reals.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/CodeGen/Analysis.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace allele::solve {
namespace {

struct Leaves {
  SmallVector<Type *, 2> types;
  SmallVector<TypeSize, 2> offsets;

  Leaves(const DataLayout &layout, Type *type) { ComputeValueTypes(layout, type, types, &offsets); }
};

/// Whether the compiler must compute it just as IEEE 754 says.
bool isExact(const Instruction &instruction) {
  const auto isIeee = [](const Value *value) {
    return !value->getType()->isFloatingPointTy() || value->getType()->isIEEELikeFPTy();
  };
  if (!isIeee(&instruction) || !all_of(instruction.operand_values(), isIeee) ||
      (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any()))
    return false;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return !call || call->getIntrinsicID() != Intrinsic::fmuladd ||
         !call->getFunction()->getFnAttribute("target-features").getValueAsString().contains("+fma");
}

} // namespace

unsigned Operations::widthOf(Type *type) const {
  return type->isSized() ? layout_.getTypeSizeInBits(type).getKnownMinValue() : 1;
}

std::size_t Operations::partCountOf(Type *type) const {
  return type->isAggregateType() ? Leaves(layout_, type).types.size() : 1;
}

Parts Operations::fresh(Type *type) {
  Parts parts;
  for (Type *leaf : Leaves(layout_, type).types)
    parts.push_back(terms_.fresh(widthOf(leaf)));
  return parts;
}

Parts Operations::valueOf(const Constant &constant) {
  if (!constant.getType()->isAggregateType())
    return {memory_.valueOf(constant)};
  Parts parts;
  for (unsigned index = 0; constant.getAggregateElement(index); ++index)
    append_range(parts, valueOf(*constant.getAggregateElement(index)));
  return parts;
}

Parts Operations::load(const Path *path, const Term &pointer, Type *type) {
  const Leaves leaves(layout_, type);
  Parts parts;
  for (const auto [leaf, offset] : zip(leaves.types, leaves.offsets)) {
    const Term bytes =
        memory_.read(path, memory_.moved(pointer, Term::offset(offset)), layout_.getTypeStoreSize(leaf));
    parts.push_back(bytes.width() == widthOf(leaf) ? bytes : terms_.resize(bytes, widthOf(leaf)));
  }
  return parts;
}

void Operations::store(const Path *path, const Term &pointer, Type *type, const Parts &value) {
  const Leaves leaves(layout_, type);
  for (const auto [offset, part] : zip(leaves.offsets, value))
    memory_.write(path, memory_.moved(pointer, Term::offset(offset)),
                  part.width() % 8 == 0 ? part : terms_.resize(part, alignTo(part.width(), 8)));
}

std::optional<Term> Operations::fold(const Instruction &instruction, ArrayRef<Parts> operands) {
  SmallVector<Constant *, 4> constants;
  for (const auto [use, parts] : zip(instruction.operands(), operands)) {
    Type *type = use->getType();
    if (!(type->isIntegerTy() || type->isFloatingPointTy()) || !parts[0].isKnown() || parts[0].object != 0)
      return std::nullopt;
    constants.push_back(type->isIntegerTy()
                            ? ConstantInt::get(type, parts[0].value)
                            : ConstantFP::get(type, APFloat(type->getFltSemantics(), parts[0].value)));
  }
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    if (!call->getCalledFunction())
      return std::nullopt;
    constants.push_back(call->getCalledFunction());
  }
  // Without the last argument, it would pick one of the payloads that a NaN may have.
  const Constant *result = ConstantFoldInstOperands(&instruction, constants, layout_, &library_, false);
  return result && isa<ConstantInt, ConstantFP>(result) ? std::optional(memory_.valueOf(*result))
                                                        : std::nullopt;
}

Parts Operations::evaluate(const Instruction &instruction, ArrayRef<Parts> operands) {
  if (const auto *extraction = dyn_cast<ExtractValueInst>(&instruction))
    return Parts(
        ArrayRef(operands[0])
            .slice(ComputeLinearIndex(extraction->getAggregateOperand()->getType(), extraction->getIndices()),
                   partCountOf(extraction->getType())));
  if (const auto *insertion = dyn_cast<InsertValueInst>(&instruction)) {
    Parts parts = operands[0];
    copy(operands[1], parts.begin() + ComputeLinearIndex(insertion->getType(), insertion->getIndices()));
    return parts;
  }
  if (isa<SelectInst>(instruction) && operands[0][0].width() == 1) {
    Parts parts;
    for (const auto [ifTrue, ifFalse] : zip(operands[1], operands[2]))
      parts.push_back(memory_.choose(operands[0][0], ifTrue, ifFalse));
    return parts;
  }
  if (isa<FreezeInst, BitCastInst>(instruction))
    return operands[0];
  const bool isScalar =
      !instruction.getType()->isVectorTy() && none_of(instruction.operand_values(), [](const Value *operand) {
        return operand->getType()->isVectorTy() || operand->getType()->isAggregateType();
      });
  if (isScalar && isa<WithOverflowInst>(instruction))
    return withOverflow(instruction, memory_.flatten(operands[0][0]), memory_.flatten(operands[1][0]));
  if (const std::optional<Term> result = isScalar ? scalar(instruction, operands) : std::nullopt)
    return {*result};
  return fresh(instruction.getType());
}

std::optional<Term> Operations::scalar(const Instruction &instruction, ArrayRef<Parts> operands) {
  const unsigned opcode = instruction.getOpcode();
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (opcode == Instruction::GetElementPtr)
    return addressOf(instruction, operands);
  if (const auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return memory_.compare(comparison->getPredicate(), operands[0][0], operands[1][0]);
  if (opcode == Instruction::Sub)
    return memory_.subtract(operands[0][0], operands[1][0]);
  if (call &&
      is_contained({Intrinsic::expect, Intrinsic::expect_with_probability, Intrinsic::threadlocal_address,
                    Intrinsic::launder_invariant_group, Intrinsic::strip_invariant_group},
                   call->getIntrinsicID()))
    return operands[0][0];
  const unsigned width = widthOf(instruction.getType());
  if (isa<PtrToIntInst, IntToPtrInst>(instruction) && operands[0][0].width() == width)
    return operands[0][0];

  SmallVector<Term, 3> flat;
  for (const Parts &operand : operands)
    flat.push_back(memory_.flatten(operand[0]));
  if (isa<TruncInst, ZExtInst, SExtInst, PtrToIntInst, IntToPtrInst>(instruction))
    return terms_.resize(flat[0], width, opcode == Instruction::SExt);
  if (instruction.isBinaryOp() && instruction.getType()->isIntegerTy())
    return terms_.binary(static_cast<Terms::Opcode>(opcode), flat[0], flat[1]);
  if (flat.empty() ||
      (isa<FPMathOperator>(instruction) && !isExact(instruction) && !isa<BinaryOperator>(instruction)))
    return std::nullopt;
  if (const std::optional<Term> known = fold(instruction, operands))
    return known;
  if (instruction.getType()->isFloatingPointTy() || instruction.getOperand(0)->getType()->isFloatingPointTy())
    return isExact(instruction) ? ofReals(instruction, flat) : std::nullopt;
  return call ? ofIntegers(*call, flat) : std::nullopt;
}

Term Operations::addressOf(const Instruction &element, ArrayRef<Parts> operands) {
  Term offset = Term::offset(0);
  auto step = gep_type_begin(element);
  for (const Parts &operand : operands.drop_front()) {
    const Term index = terms_.resize(memory_.flatten(operand[0]), kAddressWidth, true);
    StructType *record = step.getStructTypeOrNull();
    offset = terms_.add(
        offset,
        record
            ? Term::offset(layout_.getStructLayout(record)->getElementOffset(index.value.getZExtValue()))
            : terms_.binary(Instruction::Mul, index, Term::offset(step.getSequentialElementStride(layout_))));
    ++step;
  }
  return memory_.moved(operands[0][0], offset);
}

Parts Operations::withOverflow(const Instruction &call, const Term &lhs, const Term &rhs) {
  const auto &operation = cast<WithOverflowInst>(call);
  const unsigned wide = operation.getBinaryOp() == Instruction::Mul ? 2 * lhs.width() : lhs.width() + 1;
  const auto widened = [&](const Term &term) { return terms_.resize(term, wide, operation.isSigned()); };
  const Term result = terms_.binary(operation.getBinaryOp(), lhs, rhs);
  return {result,
          terms_.compare(CmpInst::ICMP_NE, terms_.binary(operation.getBinaryOp(), widened(lhs), widened(rhs)),
                         widened(result))};
}

std::optional<Term> Operations::ofIntegers(const IntrinsicInst &call, ArrayRef<Term> operands) {
  const Term &value = operands[0];
  const unsigned width = value.width();
  const Term zero = Term::of(width, 0);
  Term result = zero;
  switch (call.getIntrinsicID()) {
  case Intrinsic::objectsize:
    return operands[1].isTrue() ? zero : Term{APInt::getAllOnes(width)};
  case Intrinsic::abs:
    return terms_.choose(terms_.slice(value, width - 1, 1), terms_.subtract(zero, value), value);
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::umin:
  case Intrinsic::umax:
    return terms_.choose(terms_.compare(cast<MinMaxIntrinsic>(call).getPredicate(), value, operands[1]),
                         value, operands[1]);
  case Intrinsic::bswap:
    result = terms_.slice(value, 0, 8);
    for (unsigned bit = 8; bit < width; bit += 8)
      result = terms_.join(result, terms_.slice(value, bit, 8));
    return result;
  case Intrinsic::ctpop:
    for (unsigned bit = 0; bit < width; ++bit)
      result = terms_.add(result, terms_.resize(terms_.slice(value, bit, 1), width));
    return result;
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    result = operands[1].isTrue() ? terms_.fresh(width) : Term::of(width, width);
    for (unsigned zeroes = width; zeroes-- > 0;)
      result = terms_.choose(
          terms_.slice(value, call.getIntrinsicID() == Intrinsic::cttz ? zeroes : width - 1 - zeroes, 1),
          Term::of(width, zeroes), result);
    return result;
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    const bool isLeft = call.getIntrinsicID() == Intrinsic::fshl;
    const Term amount =
        terms_.resize(terms_.binary(Instruction::URem, operands[2], Term::of(width, width)), 2 * width);
    return terms_.slice(
        terms_.binary(isLeft ? Instruction::Shl : Instruction::LShr, terms_.join(value, operands[1]), amount),
        isLeft ? width : 0, width);
  }
  default:
    return std::nullopt;
  }
}

std::optional<Term> Operations::ofReals(const Instruction &instruction, ArrayRef<Term> operands) {
  const unsigned opcode = instruction.getOpcode();
  const Term &value = operands[0];
  const unsigned width = value.width();
  if (isa<SIToFPInst, UIToFPInst>(instruction))
    return Reals(terms_, *instruction.getType()).fromInteger(value, opcode == Instruction::SIToFP);
  if (!instruction.getOperand(0)->getType()->isFloatingPointTy())
    return std::nullopt;
  Reals reals(terms_, *instruction.getOperand(0)->getType());
  if (instruction.isBinaryOp() && opcode != Instruction::FRem)
    return reals.binary(opcode, value, operands[1]);
  if (opcode == Instruction::FNeg)
    return terms_.binary(Instruction::Xor, value, {APInt::getSignMask(width)});
  if (const auto *comparison = dyn_cast<FCmpInst>(&instruction))
    return reals.compare(comparison->getPredicate(), value, operands[1]);
  if (isa<FPExtInst, FPTruncInst>(instruction))
    return Reals(terms_, *instruction.getType()).fromReal(reals, value);
  if (isa<FPToSIInst, FPToUIInst>(instruction))
    return reals.toInteger(value, widthOf(instruction.getType()), opcode == Instruction::FPToSI);

  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fabs:
    return terms_.join(Term::truth(false), terms_.slice(value, 0, width - 1));
  case Intrinsic::copysign:
    return terms_.join(terms_.slice(operands[1], width - 1, 1), terms_.slice(value, 0, width - 1));
  case Intrinsic::fmuladd:
    return reals.binary(Instruction::FAdd, reals.binary(Instruction::FMul, value, operands[1]), operands[2]);
  case Intrinsic::sqrt:
    return reals.squareRoot(value);
  case Intrinsic::floor:
    return reals.roundToIntegral(value, Z3_mk_fpa_rtn);
  case Intrinsic::ceil:
    return reals.roundToIntegral(value, Z3_mk_fpa_rtp);
  case Intrinsic::trunc:
    return reals.roundToIntegral(value, Z3_mk_fpa_rtz);
  case Intrinsic::is_fpclass:
    return reals.isOfClass(value, static_cast<FPClassTest>(operands[1].value.getZExtValue()));
  default:
    return std::nullopt;
  }
}

} // namespace allele::solve
