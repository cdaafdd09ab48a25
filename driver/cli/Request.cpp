#include "driver/cli/Request.h"

#include <charconv>

namespace allele::cli {

std::optional<Place> placeIn(const std::string &word) {
  const std::size_t colon = word.rfind(':');
  Place place{word.substr(0, colon)};
  const char *end = word.data() + word.size();
  if (colon == std::string::npos || word.ends_with(':') ||
      std::from_chars(&word[colon + 1], end, place.line).ptr != end)
    return std::nullopt;
  return place;
}

std::vector<std::string> describingWords(const Request &request) {
  std::vector<std::string> words;
  for (const std::string &word : options::toArguments(request.options))
    for (const char *option : {"--api", "--exclude=", "--criteria=", "--machine=", "--rules=", "--seeds="})
      if (word.starts_with(option))
        words.push_back(word);
  if (!request.build.empty())
    words.push_back("--build=" + request.build);
  words.insert(words.end(), request.files.begin(), request.files.end());
  words.emplace_back("--");
  words.insert(words.end(), request.flags.begin(), request.flags.end());
  return words;
}

} // namespace allele::cli
