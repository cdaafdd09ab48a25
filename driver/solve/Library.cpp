#include "driver/solve/Library.h"

#include <llvm/IR/Constants.h>

#include <cctype>

using namespace llvm;

namespace allele::solve {
namespace {

constexpr std::uint64_t kLongestScan = 4096;
constexpr std::size_t kMostOpenEnds = 48;

} // namespace

std::optional<Library::Effect> Library::call(const Path *path, const Function &callee,
                                             ArrayRef<Term> arguments) {
  LibFunc function = NotLibFunc;
  if (world_.mode == Mode::Replay && callee.getName() == "__ctype_b_loc") {
    const Term slot = memory_.create(Storage::Shared, Term::offset(sizeof(void *)));
    memory_.write(path, slot, characterClasses(callee.getContext()));
    return Effect{.result = slot};
  }
  if (!world_.code.library().getLibFunc(callee, function) || arguments.size() != callee.arg_size())
    return std::nullopt;
  Effect effect;
  switch (function) {
  case LibFunc_malloc:
  case LibFunc_Znwm:
  case LibFunc_Znam:
    return allocate(memory_.flatten(arguments[0]), function == LibFunc_malloc);
  case LibFunc_calloc: {
    const Term size =
        terms_.binary(Instruction::Mul, memory_.flatten(arguments[0]), memory_.flatten(arguments[1]));
    effect = allocate(size, true);
    memory_.fill(path, *effect.allocated, Term::of(8, 0), size);
    return effect;
  }
  case LibFunc_realloc:
    // Whether it fails decides whether it releases, which a proof leaves to a call that may do anything.
    if (world_.mode == Mode::Proof)
      return std::nullopt;
    effect = allocate(memory_.flatten(arguments[1]), false);
    memory_.copy(path, *effect.allocated, arguments[0],
                 memory_.sizeAt(arguments[0]).value_or(Term::offset(0)));
    effect.released = arguments[0];
    return effect;
  case LibFunc_free:
  case LibFunc_ZdlPv:
  case LibFunc_ZdlPvm:
  case LibFunc_ZdaPv:
  case LibFunc_ZdaPvm:
    return Effect{.released = arguments[0]};
  default:
    effect.result = world_.mode == Mode::Replay ? readText(path, function, arguments) : std::nullopt;
    return effect.result ? std::optional(effect) : std::nullopt;
  }
}

Library::Effect Library::allocate(const Term &size, bool mayFail) {
  const Term block = memory_.create(Storage::Heap, size);
  const bool fails = mayFail && world_.mode == Mode::Proof;
  return {.result = fails ? memory_.choose(terms_.fresh(1), block, Term::offset(0)) : block,
          .allocated = block};
}

Term Library::scan(Look look) {
  std::vector<std::pair<Term, Term>> ends;
  for (std::uint64_t offset = 0; offset < kLongestScan && ends.size() < kMostOpenEnds; ++offset) {
    const auto [isEnd, result] = look(Term::offset(offset));
    if (!isEnd.isFalse() || offset + 1 == kLongestScan)
      ends.emplace_back(isEnd, result);
    if (isEnd.isTrue())
      break;
  }
  Term result = ends.back().second;
  for (const auto &[isEnd, value] : drop_begin(reverse(ends)))
    result = memory_.choose(isEnd, value, result);
  return result;
}

Term Library::lengthOf(const Path *path, const Term &text) {
  return scan([&](const Term &offset) {
    return std::pair(terms_.equal(memory_.read(path, memory_.moved(text, offset), 1), Term::of(8, 0)),
                     offset);
  });
}

std::optional<Term> Library::readText(const Path *path, LibFunc function, ArrayRef<Term> arguments) {
  const auto byteAt = [&](std::size_t argument, const Term &offset) {
    return memory_.read(path, memory_.moved(arguments[argument], offset), 1);
  };
  const auto isPastLimit = [&](const Term &offset) {
    return arguments.size() > 2 ? terms_.negate(terms_.isBelow(offset, memory_.flatten(arguments[2])))
                                : Term::truth(false);
  };
  const bool isString =
      function == LibFunc_strcmp || function == LibFunc_strncmp || function == LibFunc_strchr;
  const auto isTerminator = [&](const Term &byte) {
    return isString ? terms_.equal(byte, Term::of(8, 0)) : Term::truth(false);
  };
  switch (function) {
  case LibFunc_strlen:
    return lengthOf(path, arguments[0]);
  case LibFunc_strcpy:
    memory_.copy(path, arguments[0], arguments[1], terms_.add(lengthOf(path, arguments[1]), Term::offset(1)));
    return arguments[0];
  case LibFunc_strcmp:
  case LibFunc_strncmp:
  case LibFunc_memcmp:
  case LibFunc_bcmp:
    return scan([&](const Term &offset) {
      const Term left = byteAt(0, offset);
      const Term right = byteAt(1, offset);
      const Term stops = terms_.either(terms_.compare(CmpInst::ICMP_NE, left, right),
                                       isTerminator(right.isKnown() ? right : left));
      const Term isPast = isPastLimit(offset);
      return std::pair(terms_.either(isPast, stops),
                       terms_.choose(isPast, Term::of(32, 0),
                                     terms_.subtract(terms_.resize(left, 32), terms_.resize(right, 32))));
    });
  case LibFunc_strchr:
  case LibFunc_memchr:
    return scan([&](const Term &offset) {
      const Term byte = byteAt(0, offset);
      const Term isPast = isPastLimit(offset);
      const Term isFound =
          terms_.both(terms_.negate(isPast), terms_.equal(byte, terms_.resize(arguments[1], 8)));
      return std::pair(terms_.either(terms_.either(isPast, isFound), isTerminator(byte)),
                       memory_.choose(isFound, memory_.moved(arguments[0], offset), Term::offset(0)));
    });
  default:
    return std::nullopt;
  }
}

/// The table behind glibc's isdigit and its kin, which starts at -128.
Term Library::characterClasses(LLVMContext &context) {
  constexpr std::size_t kBefore = 128;
  const ArrayRef<std::uint16_t> table(*__ctype_b_loc() - kBefore, kBefore + 256);
  return memory_.moved(memory_.create(Storage::Constant, Term::offset(2 * table.size()),
                                      ConstantDataArray::get(context, table)),
                       Term::offset(2 * kBefore));
}

} // namespace allele::solve
