#include "runtime/contracts/Names.h"

#include <algorithm>
#include <cctype>

namespace allele::contracts {
namespace {

std::vector<std::string> wordsOf(std::string_view identifier) {
  std::vector<std::string> words;
  unsigned char previous = '_';
  for (const unsigned char letter : identifier) {
    if (std::isalpha(letter)) {
      if (!std::isalpha(previous) || (std::isupper(letter) && std::islower(previous)))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    previous = letter;
  }
  return words;
}

} // namespace

bool hasWord(std::string_view name, Words words) {
  return std::ranges::any_of(wordsOf(name),
                             [&](const std::string &word) { return std::ranges::count(words, word); });
}

bool hasWordEndingIn(std::string_view name, Words endings) {
  return std::ranges::any_of(wordsOf(name), [&](const std::string &word) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
  });
}

std::size_t commonPrefix(std::string_view first, std::string_view second) {
  return std::ranges::mismatch(first, second).in1 - first.begin();
}

} // namespace allele::contracts
