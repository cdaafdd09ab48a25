// Draws and mutates strings and arrays of scalars.
#pragma once

#include "runtime/search/Seeds.h"

#include <string>

namespace allele::search {

class Bytes {
public:
  static constexpr std::size_t kLongest = 1 << 17;

  Bytes(Seeds &seeds, Random &random) : seeds_(seeds), random_(random) {}

  /// `callable` is the one that takes the bytes, and may be unset. `element` is Void for plain bytes.
  void draw(std::string &bytes, const model::Type &element, model::CallableId callable);
  void mutate(std::string &bytes, const model::Type &element, model::CallableId callable);

private:
  void drawText(std::string &bytes, model::CallableId callable);
  void mutateText(std::string &bytes, model::CallableId callable);
  void mutateElements(std::string &bytes, const model::Type &element, const Constants &constants);
  bool replaceWord(std::string &bytes, model::CallableId callable);
  void splice(std::string &bytes, model::CallableId callable);
  void drawLines(std::string &bytes, const Constants &constants);
  void repeatPart(std::string &bytes);
  void changeInteger(std::string &bytes, const Constants &constants);
  void changeDecimal(std::string &bytes, const Constants &constants);
  char drawByte(const Constants &constants);
  std::size_t drawPosition(const std::string &bytes);

  Seeds &seeds_;
  Random &random_;
  std::string part_;
};

} // namespace allele::search
