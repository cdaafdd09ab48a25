// Constants and casts as a person would write them, in C or C++.
#pragma once

#include "runtime/model/Program.h"
#include "runtime/sequence/Values.h"

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace allele::writer {

/// How closely a literal's own type must match the type that it stands for.
enum class Fit : std::uint8_t {
  Converted, // it initialises something of that type
  Compared,  // it is compared with one, so an unsigned type needs an unsigned literal
  Exact,
};

/// A stretch of an array's bytes: one byte many times over, or anything else.
struct Piece {
  std::size_t offset = 0;
  std::string_view bytes;
  bool isRun = false;
};

std::vector<Piece> piecesOf(std::string_view bytes);

/// Plain bytes, the elements behind a `void *`, count too.
bool isByte(const model::Type &type);
sequence::Bits elementAt(std::string_view bytes, const model::Type &type, std::size_t index);
const model::Enumerator *enumeratorOf(const model::Type &type, sequence::Bits bits);

/// Adds the standard headers that its results need to `includes`.
class Literals {
public:
  Literals(model::Language language, std::set<std::string> &includes)
      : isC_(language == model::Language::C), includes_(includes) {}

  std::string scalar(const model::Type &type, sequence::Bits bits, Fit fit) const;
  /// The elements in braces.
  std::string list(const model::Type &type, std::string_view bytes) const;
  /// One or more adjacent string literals. `type` is a byte or a character.
  static std::string string(const model::Type &type, std::string_view bytes);
  static std::string string(std::string_view bytes) { return string({}, bytes); }
  std::string null() const;

  /// Like model::declare, in this language.
  std::string declare(std::string_view declarator, std::string_view name) const;
  /// `keyword` names the C++ cast; an empty one, or C, gives a cast in parentheses.
  std::string cast(std::string_view declarator, const std::string &expression,
                   std::string_view keyword = "static_cast") const;
  /// How to name a function of the C library that `cxxHeader` declares. C gets the compiler's built-in,
  /// since old code may clash with the header.
  std::string libraryFunction(const std::string &name, const std::string &cxxHeader) const;

private:
  std::string integer(const model::Type &type, sequence::Bits bits, Fit fit) const;
  std::string limitName(const model::Type &type, __int128 value) const;
  std::string enumerator(const model::Type &type, sequence::Bits bits) const;
  std::string floating(const model::Type &type, sequence::Bits bits, Fit fit) const;
  std::string notANumber(const model::Type &type, sequence::Bits bits) const;

  bool isC_;
  std::set<std::string> &includes_;
};

} // namespace allele::writer
