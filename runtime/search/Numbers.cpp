#include "runtime/search/Numbers.h"

#include <bit>
#include <cfloat>
#include <cmath>

namespace allele::search {
namespace {

using model::TypeKind;
using sequence::Bits;
using sequence::fromInteger;
using sequence::fromReal;
using sequence::Integer;

Integer lowestOf(const model::Type &type) {
  return type.isSigned ? static_cast<Integer>(~Bits{} << (8 * type.size - 1)) : 0;
}

Integer highestOf(const model::Type &type) {
  if (type.kind == TypeKind::Bool)
    return 1;
  return static_cast<Integer>(~Bits{} >> std::max<unsigned>(1, 128 - 8 * type.size + type.isSigned));
}

Integer signedAtRandom(std::size_t magnitude, Random &random) {
  return random.oneIn(2) ? static_cast<Integer>(magnitude) : -static_cast<Integer>(magnitude);
}

Bits drawEnum(const model::Type &type, Random &random) {
  if (type.enumerators.empty())
    return type.isOpenEnum ? fromInteger(type, random.logarithmic(8)) : 0;
  const Integer value = random.pick(type.enumerators).value;
  if (!type.isOpenEnum || !random.oneIn(12))
    return fromInteger(type, value);
  return fromInteger(type, random.oneIn(2) ? value | random.pick(type.enumerators).value
                                           : Integer{type.enumerators.back().value} + 1);
}

Bits drawInteger(const model::Type &type, const Constants &constants, Random &random) {
  const std::size_t choice = random.below(100);
  if (type.isCharacter && choice < 50)
    return ' ' + random.below('~' - ' ' + 1);
  if (choice < 20)
    return random.below(3);
  if (choice < 45)
    return random.below(17);
  if (choice < 50)
    return fromInteger(type, -1 - static_cast<Integer>(random.logarithmic(4)));
  if (choice < 78)
    return fromInteger(type, Integer{random.pick(constants.integers)} +
                                 (random.oneIn(3) ? signedAtRandom(1, random) : 0));
  if (choice < 90)
    return fromInteger(type, random.logarithmic(17));
  if (choice < 93)
    return fromInteger(type, random.oneIn(2) ? highestOf(type) - random.below(2)
                                             : lowestOf(type) + random.below(2));
  const Bits noise = static_cast<Bits>(random.next()) << 64 | random.next();
  if (choice < 96)
    return fromInteger(type,
                       static_cast<Integer>((Bits{1} << random.below(8 * type.size)) - random.below(2)));
  return fromInteger(type, static_cast<Integer>(noise >> (128 - 1 - random.below(8 * type.size))));
}

Bits drawReal(const model::Type &type, const Constants &constants, Random &random) {
  constexpr std::array<double, 12> kSpecial = {
      0.0, 1.0, 0.5, 2.0, INFINITY, NAN, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, FLT_MAX, FLT_MIN, DBL_EPSILON};
  const double sign = random.oneIn(4) ? -1 : 1;
  const std::size_t choice = random.below(100);
  if (choice < 20)
    return fromReal(type, sign * random.pick(kSpecial));
  if (choice < 40)
    return fromReal(type, sign * static_cast<double>(random.logarithmic(10)));
  if (choice < 55)
    return fromReal(type, sign * random.pick(constants.reals));
  if (choice < 62)
    return fromReal(type, static_cast<long double>(random.pick(constants.integers)));
  if (choice < 70) // code that takes a double apart compares its upper half with constants
    return fromReal(type, sign * std::bit_cast<double>(
                                     static_cast<std::uint64_t>(random.pick(constants.integers)) << 32));
  const double fraction = random.oneIn(4) ? 1 : 1 + std::ldexp(static_cast<double>(random.next() >> 12), -52);
  const int exponent =
      static_cast<int>(signedAtRandom(choice < 90 ? random.logarithmic(6) : random.below(1075), random));
  return fromReal(type, sign * std::ldexp(fraction, exponent));
}

Bits mutateReal(const model::Type &type, Bits bits, Random &random) {
  const long double value = sequence::toReal(type, bits);
  const unsigned width = type.size == sizeof(float) ? 31 : 63;
  switch (random.below(7)) {
  case 0:
    return fromReal(type, -value);
  case 1:
    return fromReal(type,
                    value + static_cast<long double>(signedAtRandom(1 + random.logarithmic(4), random)));
  case 2:
    return fromReal(type,
                    std::ldexp(value, static_cast<int>(signedAtRandom(1 + random.logarithmic(6), random))));
  case 3:
    return fromReal(type, random.oneIn(2) ? std::round(value)
                                          : value * static_cast<long double>(1 + random.below(10)));
  case 4: // fewer significant bits
    return fromOrdinal(type, ordinalOf(type, bits) & -(Integer{1} << random.below(width - 10)));
  default:
    return fromOrdinal(type,
                       ordinalOf(type, bits) + signedAtRandom(std::size_t{1} << random.below(width), random));
  }
}

} // namespace

Bits drawScalar(const model::Type &type, const Constants &constants, Random &random) {
  switch (type.kind) {
  case TypeKind::Bool:
    return random.below(2);
  case TypeKind::Enum:
    return drawEnum(type, random);
  case TypeKind::Floating:
    return drawReal(type, constants, random);
  default:
    return drawInteger(type, constants, random);
  }
}

Bits mutateScalar(const model::Type &type, Bits bits, const Constants &constants, Random &random) {
  if (type.kind == TypeKind::Bool)
    return bits ^ 1;
  if (type.kind == TypeKind::Enum || random.percent(40))
    return drawScalar(type, constants, random);
  if (type.kind == TypeKind::Floating)
    return mutateReal(type, bits, random);
  switch (random.below(8)) {
  case 0:
    return bits ^ Bits{1} << random.below(8 * type.size);
  case 1:
    return fromInteger(type, static_cast<Integer>(-bits));
  case 2:
    return random.oneIn(2) ? fromInteger(type, static_cast<Integer>(bits * 2))
                           : fromInteger(type, sequence::toInteger(type, bits) / 2);
  case 3:
    return fromInteger(type, static_cast<Integer>(bits + signedAtRandom(1 + random.logarithmic(12), random)));
  default:
    return fromInteger(type, static_cast<Integer>(bits + signedAtRandom(1 + random.logarithmic(3), random)));
  }
}

Bits fitInteger(const model::Type &type, Integer value) {
  if (type.kind != TypeKind::Enum || type.isOpenEnum)
    return fromInteger(type, std::clamp(value, lowestOf(type), highestOf(type)));
  const auto nearest =
      std::ranges::min_element(type.enumerators, {}, [&](const model::Enumerator &enumerator) {
        return enumerator.value < value ? static_cast<Bits>(value) - enumerator.value
                                        : enumerator.value - static_cast<Bits>(value);
      });
  return nearest == type.enumerators.end() ? 0 : fromInteger(type, nearest->value);
}

Integer ordinalOf(const model::Type &type, Bits bits) {
  if (type.kind != TypeKind::Floating)
    return sequence::toInteger(type, bits);
  const unsigned signBit = type.size == sizeof(float) ? 31 : 63;
  if (type.size > sizeof(double))
    bits = std::bit_cast<std::uint64_t>(static_cast<double>(sequence::toReal(type, bits)));
  const auto magnitude = static_cast<Integer>(bits & ((Bits{1} << signBit) - 1));
  return bits >> signBit != 0 ? -magnitude : magnitude;
}

Bits fromOrdinal(const model::Type &type, Integer ordinal) {
  if (type.kind != TypeKind::Floating)
    return fitInteger(type, ordinal);
  const bool isFloat = type.size == sizeof(float);
  const Integer infinity =
      isFloat ? std::bit_cast<std::uint32_t>(HUGE_VALF) : std::bit_cast<std::uint64_t>(HUGE_VAL);
  const Bits bits = std::min(ordinal < 0 ? -ordinal : ordinal, infinity) | Bits{ordinal < 0}
                                                                               << (isFloat ? 31 : 63);
  return type.size > sizeof(double) ? fromReal(type, std::bit_cast<double>(static_cast<std::uint64_t>(bits)))
                                    : bits;
}

} // namespace allele::search
