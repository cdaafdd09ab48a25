// The plain binary form in which the parts of one build of Allele pass values to each other. It is cereal's,
// so a type needs a `serialize` function.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace allele::model {

struct BinaryReader : cereal::BinaryInputArchive {
  explicit BinaryReader(std::istream &stream) : BinaryInputArchive(stream), bytes(*stream.rdbuf()) {}

  std::streambuf &bytes;
};

template <class Value>
std::string toBytes(const Value &value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

/// Throws std::runtime_error if the bytes are cut short. It does not check what their numbers refer to.
template <class Value>
Value fromBytes(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  Value value;
  BinaryReader{stream}(value);
  return value;
}

} // namespace allele::model

namespace cereal {

/// cereal would make room for any size that it reads.
template <class Size>
void epilogue(BinaryInputArchive &archive, const SizeTag<Size> &tag) {
  const std::streamsize left = static_cast<allele::model::BinaryReader &>(archive).bytes.in_avail();
  if (tag.size > static_cast<size_type>(std::max<std::streamsize>(left, 0)))
    throw Exception("a list is longer than the bytes that hold it");
}

inline void load(BinaryInputArchive &archive, bool &value) {
  std::uint8_t byte = 0;
  archive(byte);
  value = byte != 0;
}

} // namespace cereal
