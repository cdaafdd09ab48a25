#include "runtime/model/Mutant.h"

#include <algorithm>
#include <functional>

namespace allele::model {
namespace {

std::string backticked(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::size_t end = std::min({text.size(), text.find('\n'), kLongest});
  while (end < text.size() && (text[end] & 0xC0) == 0x80)
    --end;
  return '`' + std::string(text.substr(0, end)) + (end < text.size() ? "...`" : "`");
}

bool isRemoval(const Mutant &mutant) {
  return mutant.kind >= MutantKind::RemovedCall || mutant.replacement.starts_with(' ');
}

} // namespace

std::uint64_t idOf(const std::string &file, const Mutant &mutant) {
  std::string key = file + '\n' + mutant.replacement;
  for (const Position &position : {mutant.span.begin, mutant.span.end})
    key += '\n' + std::to_string(position.line) + ':' + std::to_string(position.column);
  return std::hash<std::string>()(key) << 1;
}

std::string describe(const Mutant &mutant) {
  return backticked(mutant.original) +
         (isRemoval(mutant) ? " is needed" : " is not " + backticked(mutant.replacement));
}

std::string describeEdit(const Mutant &mutant) {
  return isRemoval(mutant) ? "leaving out " + backticked(mutant.original)
                           : backticked(mutant.replacement) + " for " + backticked(mutant.original);
}

} // namespace allele::model
