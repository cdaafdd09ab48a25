#include "runtime/app/SeedFiles.h"

#include "runtime/os/Files.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace allele::app {
namespace {

namespace fs = std::filesystem;

void addLiteralsOfLine(std::string_view line, std::vector<std::string> &literals) {
  std::optional<std::string> literal;
  while (!line.empty()) {
    const char next = line.front();
    line.remove_prefix(1);
    if (next == '"' && literal)
      literals.push_back(*std::exchange(literal, std::nullopt));
    else if (next == '"' && !line.starts_with('\''))
      literal.emplace();
    else if (literal)
      *literal += next == '\\' && !line.empty() ? takeEscape(line) : next;
  }
}

void readSeedFile(const fs::path &path, search::Settings &settings) {
  const std::set<fs::path> sources = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"};
  if (path.extension() == ".dict")
    std::ranges::move(findLiterals(os::readText(path)), std::back_inserter(settings.tokens));
  else if (sources.contains(path.extension()))
    std::ranges::move(findLiterals(os::readText(path)), std::back_inserter(settings.samples));
  else
    settings.samples.push_back(os::readFile(path));
}

} // namespace

char takeEscape(std::string_view &text) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v";
  const bool isHex = text.starts_with('x');
  const std::string_view digits = text.substr(isHex, isHex ? 2 : 3);
  unsigned value = 0;
  if (const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, isHex ? 16 : 8);
      error == std::errc()) {
    text.remove_prefix(end - text.begin());
    return static_cast<char>(value);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  return kLetters.find(letter) == std::string_view::npos ? letter : kMeanings[kLetters.find(letter)];
}

std::vector<std::string> findLiterals(std::string_view text) {
  std::vector<std::string> literals;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (!line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with('#'))
      addLiteralsOfLine(line, literals);
  }
  return literals;
}

void readSeeds(const fs::path &path, search::Settings &settings) {
  if (!fs::is_directory(path)) {
    readSeedFile(path, settings);
    return;
  }
  // Sorted, since the order of a folder differs between file systems.
  for (const fs::path &file : std::set<fs::path>(fs::recursive_directory_iterator(path), {}))
    if (fs::is_regular_file(file))
      readSeedFile(file, settings);
}

} // namespace allele::app
