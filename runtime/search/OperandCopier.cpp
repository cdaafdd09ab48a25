#include "runtime/search/OperandCopier.h"

#include "runtime/search/Bytes.h"
#include "runtime/search/Numbers.h"
#include "runtime/search/Numerals.h"

#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>

namespace allele::search {
namespace {

using model::TypeKind;
using sequence::ComparisonKind;
using sequence::NodeId;
using sequence::NodeKind;

constexpr std::size_t kMostPatches = 48;
constexpr std::size_t kMostPerPattern = 6;

template <class T>
std::string_view bytesOf(const T &value, std::size_t size = sizeof(T)) {
  return {reinterpret_cast<const char *>(&value), size};
}

std::uint64_t truncated(std::uint64_t value, std::size_t width) {
  return width >= sizeof value ? value : value & ((std::uint64_t{1} << 8 * width) - 1);
}

/// The fewest bytes, a power of two, that hold the value as a signed or an unsigned number.
std::size_t widthOf(std::uint64_t value) {
  const std::size_t bits =
      static_cast<std::int64_t>(value) < 0 ? std::bit_width(~value) + 1 : std::bit_width(value);
  return std::bit_ceil((bits + 7) / 8);
}

std::string_view spell(std::array<char, 24> &text, std::uint64_t value, int base) {
  return {text.data(), std::to_chars(text.begin(), text.end(), static_cast<std::int64_t>(value), base).ptr};
}

} // namespace

std::span<const Patch> OperandCopier::findPatches(const sequence::Test &test, const Anatomy &anatomy,
                                                  const sequence::Comparison &comparison,
                                                  std::int64_t wantedCase) {
  test_ = &test;
  patches_.clear();
  const model::Site *site = model::isSet(comparison.site) ? &program_.sites[comparison.site] : nullptr;
  const std::uint64_t lhs = comparison.lhs[0];
  const std::uint64_t rhs = comparison.rhs[0];
  // An order needs a value on either side of the bound, and an equality that holds needs any other.
  const bool needsStep = site && (!site->isEquality || lhs == rhs);
  const int step = needsStep ? static_cast<int>(random_.below(3)) - 1 : 0;
  const std::size_t width = site && site->width != 0 ? std::min<std::size_t>(site->width, 8) : 8;
  const std::size_t start = random_.below(anatomy.values().size());

  for (std::size_t offset = 0; offset < anatomy.values().size() && patches_.size() < kMostPatches; ++offset) {
    const NodeId id = anatomy.values()[(start + offset) % anatomy.values().size()];
    const bool isBytes = test[id].kind == NodeKind::Buffer &&
                         sequence::strideOf(program_.types[test[id].type]) == 1 &&
                         program_.types[test[id].type].kind != TypeKind::Bool &&
                         program_.types[test[id].type].kind != TypeKind::Enum;
    switch (comparison.kind) {
    case ComparisonKind::Integer:
      replaceInteger(id, lhs, rhs + step, width);
      replaceInteger(id, rhs, lhs + step, width);
      break;
    case ComparisonKind::Switch:
      replaceInteger(id, lhs, wantedCase, width);
      break;
    case ComparisonKind::Floating: {
      const auto beside = [&](std::uint64_t bits) {
        return step == 0 ? std::bit_cast<double>(bits)
                         : std::nextafter(std::bit_cast<double>(bits), step * HUGE_VAL);
      };
      replaceReal(id, std::bit_cast<double>(lhs), beside(rhs));
      replaceReal(id, std::bit_cast<double>(rhs), beside(lhs));
      break;
    }
    case ComparisonKind::Bytes:
      if (isBytes) {
        replaceBytes(id, comparison.lhsBytes(), comparison.rhsBytes());
        replaceBytes(id, comparison.rhsBytes(), comparison.lhsBytes());
      }
      break;
    case ComparisonKind::Substring:
      if (const std::size_t at =
              isBytes ? test.bytes(id).rfind(comparison.lhsBytes()) : std::string_view::npos;
          at != std::string_view::npos)
        addPatch(id, at + random_.below(comparison.lhsSize + 1), 0, comparison.rhsBytes());
      break;
    }
  }
  return patches_;
}

void OperandCopier::replaceInteger(NodeId id, std::uint64_t from, std::uint64_t to, std::size_t width) {
  const sequence::Node &node = (*test_)[id];
  const model::Type &type = program_.types[node.type];
  if (from == to)
    return;
  if (node.kind == NodeKind::Scalar) {
    replaceInScalar(id, from, to, width);
    return;
  }
  if (type.kind == TypeKind::Floating || type.kind == TypeKind::Bool || type.size > sizeof from)
    return;
  if (type.size > 1 || type.kind == TypeKind::Enum) {
    const auto fitting = type.kind == TypeKind::Enum
                             ? static_cast<std::uint64_t>(fitInteger(type, static_cast<std::int64_t>(to)))
                             : to;
    replaceBytes(id, bytesOf(from, type.size), bytesOf(fitting, type.size), type.size);
    return;
  }

  const std::size_t narrowest = std::min(width, std::max(widthOf(from), widthOf(to)));
  replaceBytes(id, bytesOf(from, narrowest), bytesOf(to, narrowest));
  if (narrowest > 1) {
    const std::uint64_t fromReversed = __builtin_bswap64(from) >> (64 - 8 * narrowest);
    const std::uint64_t toReversed = __builtin_bswap64(to) >> (64 - 8 * narrowest);
    replaceBytes(id, bytesOf(fromReversed, narrowest), bytesOf(toReversed, narrowest));
  } else if (from < 128 && std::isalpha(static_cast<int>(from))) {
    const char otherCase = static_cast<char>(from ^ ('a' - 'A'));
    replaceBytes(id, bytesOf(otherCase), bytesOf(to, 1));
  }
  // The code has read the terminator, or a mark for the end of the input, and wanted more.
  if ((from == 0 || from == UINT64_MAX) && widthOf(to) == 1)
    addPatch(id, node.size, 0, bytesOf(to, 1));
  if (width > 1 && type.isCharacter) {
    std::array<char, 24> fromText{};
    std::array<char, 24> toText{};
    for (const int base : {10, 16})
      replaceBytes(id, spell(fromText, from, base), spell(toText, to, base));
  }
  // It may be the length that was compared.
  if (from == node.size && to < Bytes::kLongest && width > 1)
    patches_.push_back({.node = id, .length = to});
}

void OperandCopier::replaceInScalar(NodeId id, std::uint64_t from, std::uint64_t to, std::size_t width) {
  const sequence::Node &node = (*test_)[id];
  const model::Type &type = program_.types[node.type];
  if (type.kind != TypeKind::Floating) {
    width = std::min<std::size_t>(width, type.size);
    if (truncated(static_cast<std::uint64_t>(node.bits), width) != truncated(from, width))
      return;
    const sequence::Bits bits =
        type.kind == TypeKind::Integer
            ? sequence::fromInteger(type,
                                    type.isSigned ? static_cast<std::int64_t>(to) : sequence::Integer{to})
            : fitInteger(type, static_cast<std::int64_t>(to));
    patches_.push_back({.node = id, .bits = bits});
    return;
  }
  // Numerical code compares the words of a float, often without its sign.
  constexpr std::uint32_t kUnsigned = 0x7fffffff;
  for (std::size_t shift = 0; shift < 8 * type.size && type.size <= sizeof(double); shift += 32) {
    const auto word = static_cast<std::uint32_t>(node.bits >> shift);
    if (word == static_cast<std::uint32_t>(from) || (word & kUnsigned) == from) {
      const std::uint32_t change = static_cast<std::uint32_t>(from) ^ static_cast<std::uint32_t>(to);
      const sequence::Bits low = shift != 0 && random_.oneIn(2) ? static_cast<std::uint32_t>(node.bits) : 0;
      patches_.push_back({.node = id, .bits = node.bits ^ sequence::Bits{change} << shift ^ low});
    }
  }
}

void OperandCopier::replaceReal(NodeId id, double from, double to) {
  const sequence::Node &node = (*test_)[id];
  const model::Type &type = program_.types[node.type];
  if (node.kind == NodeKind::Buffer) {
    if (type.kind == TypeKind::Floating) {
      const sequence::Bits fromBits = sequence::fromReal(type, from);
      const sequence::Bits toBits = sequence::fromReal(type, to);
      replaceBytes(id, bytesOf(fromBits, type.size), bytesOf(toBits, type.size), type.size);
    } else if (type.isCharacter && type.size == 1) {
      replaceNumeral(id, from, to);
    }
  } else if (type.kind == TypeKind::Floating) {
    const auto value = static_cast<double>(sequence::toReal(type, node.bits));
    if (value == from || value == -from)
      patches_.push_back({.node = id, .bits = sequence::fromReal(type, value == from ? to : -to)});
  } else if (type.kind == TypeKind::Integer &&
             static_cast<double>(sequence::toInteger(type, node.bits)) == from && std::abs(to) < 0x1p126) {
    patches_.push_back({.node = id, .bits = fitInteger(type, static_cast<sequence::Integer>(to))});
  }
}

void OperandCopier::replaceNumeral(NodeId id, double from, double to) {
  constexpr std::size_t kLongestSearched = 1024;
  const std::string_view text = test_->bytes(id).substr(0, kLongestSearched);
  std::array<char, 32> room{};
  double value = 0;
  for (std::string_view numeral = findNumeral(text, 0, value);
       !numeral.empty() && patches_.size() < kMostPatches;
       numeral = findNumeral(text, numeral.end() - text.begin(), value))
    if (value == from && numeral.size() <= UINT8_MAX)
      addPatch(id, numeral.begin() - text.begin(), numeral.size(), spellReal(room, to));
}

void OperandCopier::replaceBytes(NodeId id, std::string_view from, std::string_view to,
                                 std::size_t alignment) {
  const std::string_view bytes = test_->bytes(id);
  if (from == to)
    return;
  if (from.empty()) {
    addPatch(id, bytes.size(), 0, to);
    return;
  }
  // From the end, where a parser stopped; in a long input, also from anywhere.
  std::size_t at = bytes.size() > 64 && random_.oneIn(2) ? random_.below(bytes.size()) : bytes.size();
  for (std::size_t found = 0;
       found < kMostPerPattern && (at = bytes.rfind(from, at)) != std::string_view::npos; --at) {
    if (at % alignment == 0) {
      addPatch(id, at, from.size(), to);
      ++found;
    }
    if (at == 0)
      break;
  }
}

void OperandCopier::addPatch(NodeId id, std::size_t offset, std::size_t erased, std::string_view bytes) {
  Patch &patch = patches_.emplace_back();
  patch.node = id;
  patch.offset = offset;
  patch.erased = erased;
  patch.size = bytes.copy(patch.bytes.data(), patch.bytes.size());
}

void OperandCopier::apply(sequence::Test &test, const Anatomy &anatomy, const Patch &patch) {
  sequence::Node &node = test[patch.node];
  node.isPromising = true;
  if (node.kind == NodeKind::Scalar) {
    node.bits = patch.bits;
  } else if (patch.length) {
    scratch_ = test.bytes(patch.node);
    scratch_.resize(*patch.length, scratch_.empty() ? 'a' : scratch_.back());
    test.setBytes(patch.node, scratch_);
  } else {
    scratch_ = test.bytes(patch.node);
    test.setBytes(patch.node, scratch_.replace(patch.offset, patch.erased, patch.bytes.data(), patch.size));
  }
  anatomy.follow(program_, test, patch.node);
}

} // namespace allele::search
