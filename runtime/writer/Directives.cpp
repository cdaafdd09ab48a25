#include "runtime/writer/Directives.h"

#include "runtime/writer/Words.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace allele::writer {
namespace {

struct Directive {
  Words words; // its name, then the identifiers that follow
  std::string line;
};

bool isDirective(const std::string &line) {
  const std::size_t start = line.find_first_not_of(" \t\xEF\xBB\xBF");
  return start != std::string::npos && line[start] == '#';
}

std::vector<Directive> directivesOf(const std::string &path) {
  std::vector<Directive> directives;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    if (Words words = isDirective(line) ? unqualifiedIdentifiers(line) : Words(); !words.empty())
      directives.push_back({std::move(words), line});
  return directives;
}

} // namespace

std::vector<std::string> macrosDefinedIn(const std::string &path) {
  std::vector<std::string> macros;
  for (const auto &[words, line] : directivesOf(path))
    if (words.size() >= 2 && words[0] == "define")
      macros.push_back(words[1]);
  return macros;
}

std::vector<std::string> namesInCode(const std::string &path) {
  Words names;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    if (!isDirective(line))
      std::ranges::move(unqualifiedIdentifiers(line), std::back_inserter(names));
  return names;
}

bool hasIncludeGuard(const std::string &path) {
  const std::vector<Directive> directives = directivesOf(path);
  const auto isOnce = [](const Directive &directive) { return directive.words == Words{"pragma", "once"}; };
  const auto isGuard = [](const Directive &test, const Directive &next) {
    return test.words[0].starts_with("if") && next.words.size() >= 2 && next.words[0] == "define" &&
           std::ranges::count(test.words, next.words[1]) != 0;
  };
  return std::ranges::any_of(directives, isOnce) ||
         std::ranges::adjacent_find(directives, isGuard) != directives.end();
}

std::optional<std::vector<std::string>> includesBefore(const std::string &source, const std::string &header) {
  std::vector<std::string> includes;
  int depth = 0;
  for (const auto &[words, line] : directivesOf(source)) {
    depth += words[0].starts_with("if") ? 1 : words[0] == "endif" ? -1 : 0;
    const std::size_t open = line.find_first_of("<\"");
    const std::size_t close = line.find_first_of(">\"", open + 1);
    if (words[0] != "include" || open == std::string::npos || close == std::string::npos)
      continue;
    std::string include = line.substr(open, close + 1 - open);
    if (mayName(include, header))
      return includes;
    if (depth == 0)
      includes.push_back(std::move(include));
  }
  return std::nullopt;
}

bool mayName(const std::string &include, const std::string &path) {
  const std::string name = std::filesystem::path(include.substr(1, include.size() - 2)).lexically_normal();
  return path.ends_with("/" + replaceAll(name, "../", ""));
}

} // namespace allele::writer
