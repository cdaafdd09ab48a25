#include "runtime/model/Code.h"

namespace allele::model {

std::string describePair(const std::string &name, const std::string &file, std::uint32_t line,
                         std::uint32_t column, std::uint32_t useLine, std::uint32_t useColumn) {
  const auto place = [](std::uint32_t row, std::uint32_t at) {
    return std::to_string(row) + (at == 0 ? "" : ':' + std::to_string(at));
  };
  const std::string origin = column == 0 && file.empty()
                                 ? "passed"
                                 : "set at " + (file.empty() ? "" : file + ':') + place(line, column);
  return '`' + name + "` as " + origin + " is used at " + place(useLine, useColumn);
}

std::string symbolOf(const Function &function) {
  return function.key.substr(0, function.key.find('@'));
}

std::uint64_t firstIdOf(const Function &function) {
  return std::hash<std::string>()(function.key + ' ' + std::to_string(function.outcomes.size()));
}

} // namespace allele::model
