#include "runtime/sequence/Minimizer.h"

#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace allele::sequence {
namespace {

using model::isSet;
using model::kNo;
using model::TypeId;
using model::TypeKind;

/// Longer arrays are cut in pieces no finer than this fraction, and their elements are left as they are.
constexpr std::size_t kMostPieces = 128;
constexpr std::size_t kMostPlainMakers = 3;

bool isArray(const Node &node) {
  return node.kind == NodeKind::Buffer || node.kind == NodeKind::List;
}

void eraseElements(const model::Program &program, Test &test, NodeId array, std::size_t start,
                   std::size_t count) {
  Node &node = test[array];
  const auto erase = [&node, start, count](auto &pool, std::size_t stride) {
    const auto first = pool.begin() + node.first;
    std::copy(first + (start + count) * stride, first + node.size, first + start * stride);
    node.size -= count * stride;
  };
  if (node.kind == NodeKind::Buffer)
    erase(test.bytePool, strideOf(program.types[node.type]));
  else
    erase(test.operandPool, 1);
}

/// Whether the result of one callable can go wherever that of another goes.
bool canStandIn(const model::Program &program, model::CallableId substitute, model::CallableId original) {
  const Referent given = referentOf(program, program.callables[substitute].result);
  const Referent wanted = referentOf(program, program.callables[original].result);
  const model::Type &type = program.types[wanted.type];
  const bool isRecord = type.kind != TypeKind::Void && !model::isScalar(type.kind);
  if (given.type != wanted.type || (given.isConst && !wanted.isConst))
    return false;
  // What cannot be copied is moved from, and only what the test owns may be.
  return given.isIndirect == wanted.isIndirect || (isRecord && (wanted.isIndirect || type.isCopyable));
}

bool isOutputSource(const Test &test, NodeId call) {
  return std::ranges::any_of(test.nodes.ids(), [&](NodeId id) {
    return test[id].kind == NodeKind::Output && test.operands(id)[0] == call;
  });
}

Integer magnitude(Integer value) {
  return value < 0 ? -(value + 1) : value;
}

long double rounded(long double value, int digits) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*Lg", digits, value);
  return std::strtold(text.data(), nullptr);
}

} // namespace

Minimizer::Minimizer(const model::Program &program, const Test &test, Predicate holds, std::size_t trials)
    : program_(program), best_(normalized(test)), holds_(std::move(holds)), trialsLeft_(trials) {}

template <class Edit>
bool Minimizer::attempt(Edit edit) {
  if (trialsLeft_ == 0)
    return false;
  --trialsLeft_;
  candidate_ = best_;
  edit(candidate_);
  if (candidate_.steps.empty() || !holds_(candidate_))
    return false;
  std::swap(best_, candidate_);
  return true;
}

void Minimizer::minimize() {
  constexpr int kRounds = 3;
  replacesCalls_ = true;
  for (int round = 0; round < kRounds; ++round) {
    bool changed = removeCalls();
    changed |= shortenArrays();
    changed |= simplifyValues();
    if (!changed)
      break;
  }
}

bool Minimizer::removeCalls() {
  const std::size_t before = best_.steps.size();
  const std::vector<NodeId> calls = best_.steps;
  bool madeSimpler = false;
  for (const NodeId call : calls | std::views::reverse)
    if (std::ranges::count(best_.steps, call) != 0 && !attempt([&](Test &test) { removeCall(test, call); }) &&
        !bypass(call))
      madeSimpler |= makePlainly(call);
  best_ = normalized(best_);
  return madeSimpler || best_.steps.size() < before;
}

/// Gives the users of a call an earlier object of the same type instead, as when the call only copies it.
bool Minimizer::bypass(NodeId call) {
  if (std::ranges::count(best_.operandPool, call) == 0)
    return false;
  for (const NodeId earlier : std::vector(best_.steps)) {
    if (earlier >= call || !canStandIn(program_, best_[earlier].callable, best_[call].callable))
      continue;
    if (!isOutputSource(best_, call) && attempt([&](Test &test) {
          std::ranges::replace(test.operandPool, call, earlier);
          std::erase(test.steps, call);
        }))
      return true;
  }
  return false;
}

/// Has a literal, a default constructor or a factory without arguments stand in for the call.
bool Minimizer::makePlainly(NodeId call) {
  if (best_[call].size == 0 || std::ranges::count(best_.operandPool, call) == 0 || !replacesCalls_)
    return false;
  if (const TypeId type = best_[call].type;
      program_.types[type].kind == TypeKind::Integer && !isOutputSource(best_, call) &&
      !referentOf(program_, program_.callables[best_[call].callable].result).isIndirect)
    return std::ranges::any_of(std::array{0, 1}, [&](Bits literal) {
      const Node scalar{.bits = literal, .type = type};
      // A call that is needed for its own sake can still be untied from those that use its result.
      return attempt([&](Test &test) {
               test[call] = scalar;
               std::erase(test.steps, call);
             }) ||
             attempt([&](Test &test) { std::ranges::replace(test.operandPool, call, test.add(scalar)); });
    });
  std::size_t tried = 0;
  for (const model::CallableId id : program_.callables.ids()) {
    const model::LinkedCallable &plain = program_.callables[id];
    if (!plain.parameters.empty() || !isSubjects(plain.kind) ||
        plain.access > program_.callables[best_[call].callable].access ||
        !isVisible(program_, best_.home, id))
      continue;
    if (!canStandIn(program_, id, best_[call].callable))
      continue;
    if (attempt([&](Test &test) {
          test[call].callable = id;
          test.setOperands(call, {});
        }))
      return true;
    if (++tried == kMostPlainMakers)
      break;
  }
  return false;
}

bool Minimizer::shortenArrays(bool onlyPromising) {
  bool changed = false;
  for (const NodeId id : best_.nodes.ids() | std::views::reverse)
    if (isArray(best_[id]) && (best_[id].isPromising || !onlyPromising) && !isFixedInSize(id))
      changed |= shorten(id);
  best_ = normalized(best_);
  return changed;
}

/// The cell that an Output reads must stay, and so must what a pointer to one value points at.
bool Minimizer::isFixedInSize(NodeId array) const {
  if (best_[array].isLength)
    return true;
  return std::ranges::any_of(best_.nodes.ids(), [&](NodeId id) {
    return best_[id].kind == NodeKind::Output && best_.operands(id)[1] == array;
  });
}

bool Minimizer::shorten(NodeId array) {
  const auto count = [&] { return elementCount(program_, best_, array); };
  const std::size_t before = count();
  // C has no empty array, so one element reads better than none.
  const bool keepsOne = !best_[array].isTerminated && std::ranges::none_of(best_.nodes.ids(), [&](NodeId id) {
    return best_[id].kind == NodeKind::Container && best_.operands(id)[0] == array;
  });
  if (keepsOne && before == 0 && best_[array].kind == NodeKind::Buffer)
    return attempt([&](Test &test) { resizeArray(program_, test, array, 1); });
  for (std::size_t piece = std::bit_ceil(before); piece > count() / kMostPieces && count() > 0; piece /= 2) {
    for (std::size_t end = count(); end > 0;) {
      const std::size_t size = std::min({piece, end, count() - keepsOne});
      if (size == 0)
        break;
      const std::size_t was = count();
      end -= size;
      // The predicate may have put back what a contract needs.
      if (attempt([&](Test &test) { eraseElements(program_, test, array, end, size); }) && count() >= was)
        return count() < before;
    }
  }
  return count() < before;
}

bool Minimizer::simplifyValues() {
  bool changed = false;
  for (const NodeId id : best_.nodes.ids() | std::views::reverse)
    if (best_[id].kind == NodeKind::Aggregate || best_[id].kind == NodeKind::List)
      changed |= clearOperands(id);
  best_ = normalized(best_);

  for (const NodeId id : best_.nodes.ids()) {
    const Node &node = best_[id];
    if (node.isLength)
      continue;
    if (node.kind == NodeKind::Buffer)
      changed |= simplifyBuffer(id);
    else if (node.kind == NodeKind::Scalar && program_.types[node.type].kind == TypeKind::Floating)
      changed |= simplifyReal(id, 0);
    else if (node.kind == NodeKind::Scalar)
      changed |= simplifyInteger(id, 0) || simplifyEqualScalars(id);
  }
  best_ = normalized(best_);
  return changed;
}

bool Minimizer::clearOperands(NodeId holder) {
  bool changed = false;
  for (std::size_t index = 0; index < best_[holder].size; ++index) {
    const Referent referent = referentOf(program_, best_[holder], index);
    const TypeKind kind = program_.types[referent.type].kind;
    const bool mayBeZeroes = best_[holder].kind == NodeKind::Aggregate || kind == TypeKind::Struct;
    if (mayBeZeroes && isSet(best_.operands(holder)[index]))
      changed |= attempt([&](Test &test) { test.operands(holder)[index] = kNo<NodeId>; });
  }
  return changed;
}

bool Minimizer::attemptValue(NodeId id, std::size_t index, Bits bits) {
  const Bits before = scalarAt(program_, best_, id, index);
  return bits != before && attempt([&](Test &test) { setScalarAt(program_, test, id, index, bits); }) &&
         scalarAt(program_, best_, id, index) != before;
}

bool Minimizer::simplifyBuffer(NodeId buffer) {
  const model::Type &element = program_.types[best_[buffer].type];
  const std::size_t count = elementCount(program_, best_, buffer);
  const bool isText = element.isCharacter;
  if (best_.bytes(buffer).find_first_not_of(isText ? std::string_view("a\0", 2)
                                                   : std::string_view("\0", 1)) == std::string_view::npos)
    return false;
  const auto fill = [&](Bits bits) {
    return attempt([&](Test &test) {
      for (std::size_t index = 0; index < count; ++index)
        setScalarAt(program_, test, buffer, index, bits);
    });
  };
  if (isText ? (count <= kMostPieces && fill('a')) || fill(0) : fill(0))
    return true;

  bool changed = false;
  for (std::size_t index = 0; index < count && count <= kMostPieces; ++index) {
    const Bits bits = scalarAt(program_, best_, buffer, index);
    if (element.kind == TypeKind::Floating) {
      changed |= simplifyReal(buffer, index);
    } else if (strideOf(element) > 1 && !isText) {
      changed |= simplifyInteger(buffer, index);
    } else if (!isText) {
      changed |= attemptValue(buffer, index, 0);
    } else if (bits != 'a') {
      const bool isPrintable = bits >= ' ' && bits <= '~';
      changed |= attemptValue(buffer, index, 'a') ||
                 (!isPrintable && (attemptValue(buffer, index, ' ') || attemptValue(buffer, index, '1')));
    }
  }
  return changed;
}

bool Minimizer::simplifyInteger(NodeId id, std::size_t index) {
  const model::Type &type = program_.types[best_[id].type];
  const Integer value = toInteger(type, scalarAt(program_, best_, id, index));
  const auto becomes = [&](Integer simpler) { return attemptValue(id, index, fromInteger(type, simpler)); };
  if (type.kind == TypeKind::Enum) {
    for (const model::Enumerator &enumerator : type.enumerators | std::views::take(4))
      if (enumerator.value == value || becomes(enumerator.value))
        return enumerator.value != value;
    return false;
  }
  if (type.isCharacter)
    return becomes('a');
  for (const Integer simple : {0, 1, 2, -1})
    if (simple == value || ((simple >= 0 || type.isSigned) && becomes(simple)))
      return simple != value;

  // Bisect towards zero: where the property is a range, this ends on its boundary.
  Integer failing = 0;
  Integer holding = value;
  while (magnitude(holding - failing) > 1 || failing - holding == 2) {
    const Integer middle = failing + (holding - failing) / 2;
    (becomes(middle) ? holding : failing) = middle;
  }
  return holding != value;
}

/// Values that must stay equal, or in some other relation, can only shrink together.
bool Minimizer::simplifyEqualScalars(NodeId first) {
  const Node node = best_[first];
  const auto isTwin = [&](const Node &other) {
    return other.kind == NodeKind::Scalar && other.type == node.type && other.bits == node.bits;
  };
  if (program_.types[node.type].kind != TypeKind::Integer || std::ranges::count_if(best_.nodes, isTwin) < 2)
    return false;
  for (const Bits simple : {1, 2, 10, 100}) {
    if (simple >= node.bits)
      break;
    if (attempt([&](Test &test) {
          for (Node &other : test.nodes)
            if (isTwin(other))
              other.bits = simple;
        }))
      return true;
  }
  return false;
}

bool Minimizer::simplifyReal(NodeId id, std::size_t index) {
  const model::Type &type = program_.types[best_[id].type];
  const Bits bits = scalarAt(program_, best_, id, index);
  const long double value = toReal(type, bits);
  std::vector<long double> simpler = {0, 1, -1, 0.5, 2};
  if (std::isnan(value))
    simpler.push_back(NAN);
  else if (std::isfinite(value))
    for (const int digits : {1, 2, 3, 4, 6, 9, 12})
      simpler.push_back(rounded(value, digits));
  for (const long double simple : simpler)
    if (fromReal(type, simple) == bits || attemptValue(id, index, fromReal(type, simple)))
      return fromReal(type, simple) != bits;
  return false;
}

} // namespace allele::sequence
