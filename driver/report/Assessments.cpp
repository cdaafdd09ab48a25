#include "driver/report/Assessments.h"

#include "driver/project/Errors.h"
#include "driver/project/Subject.h"
#include "runtime/model/Table.h"
#include "runtime/os/Files.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

#include <sstream>

namespace allele::report {
namespace {

using project::Json;
using project::shownPath;

/// By Fate.
constexpr std::array kStatuses = {"Killed", "Timeout", "Survived", "NoCoverage", "Ignored"};

std::string asUtf8(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

/// The format's readers are in JavaScript, where a column counts the units of UTF-16.
Json positionOf(const std::string &line, model::Position position) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(asUtf8(line.substr(0, position.column - 1)), units);
  return {{"line", position.line}, {"column", units.size() + 1}};
}

std::string marked(char sign, const std::string &text) {
  std::string lines(1, sign);
  for (const char c : text)
    lines += c == '\n' ? std::string{c, sign} : std::string{c};
  return lines + '\n';
}

std::string remedyOf(const assess::Suspect &suspect) {
  return fmt::format("{} {}", describeEdit(*suspect.remedy),
                     suspect.breaksOthers ? "mends the failing tests, and breaks others"
                                          : "makes all tests pass");
}

} // namespace

const std::string &Listings::line(const std::string &file, std::uint32_t number) {
  const auto [entry, isNew] = files_.try_emplace(file, 1);
  std::vector<std::string> &lines = entry->second;
  if (isNew) {
    std::istringstream text(os::readText(file));
    for (std::string next; std::getline(text, next);)
      lines.push_back(next);
  }
  return lines[number < lines.size() ? number : 0];
}

std::string Listings::diffOf(const assess::Mutant &mutant) {
  const auto &[begin, end] = mutant.span;
  std::string before = line(mutant.file, begin.line);
  for (std::uint32_t number = begin.line + 1; number <= end.line; ++number)
    before += '\n' + line(mutant.file, number);
  if (begin.column > before.size() || !before.substr(begin.column - 1).starts_with(mutant.original))
    throw project::InputError(shownPath(mutant.file) +
                              " has changed since the tests were built; build them again");
  const std::string after =
      std::string(before).replace(begin.column - 1, mutant.original.size(), mutant.replacement);
  return fmt::format("--- a/{0}\n+++ b/{0}\n@@ -{1},{2} +{1},{3} @@ {4}\n{5}{6}", shownPath(mutant.file),
                     begin.line, end.line - begin.line + 1, std::ranges::count(after, '\n') + 1,
                     model::kMutantKindNames[model::indexOf(mutant.kind)], marked('-', before),
                     marked('+', after));
}

Json mutationJson(const std::vector<assess::Verdict> &verdicts, const std::vector<assess::Test> &tests,
                  Listings &listings) {
  Json files = Json::object();
  Json *own = nullptr;
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const auto &[mutant, fate, reachers, proof] = verdicts[index];
    if (index == 0 || mutant.file != verdicts[index - 1].mutant.file)
      own = &(files[shownPath(mutant.file)] = {{"language", mutant.file.ends_with(".c") ? "c" : "cpp"},
                                               {"source", asUtf8(os::readText(mutant.file))}});
    const auto placeOf = [&](model::Position at) {
      return positionOf(listings.line(mutant.file, at.line), at);
    };
    Json &json = (*own)["mutants"].emplace_back(
        Json{{"id", std::to_string(mutant.id)},
             {"mutatorName", model::kMutantKindNames[model::indexOf(mutant.kind)]},
             {"replacement", mutant.replacement},
             {"location", {{"start", placeOf(mutant.span.begin)}, {"end", placeOf(mutant.span.end)}}},
             {"status", kStatuses[model::indexOf(fate)]}});
    if (fate == assess::Fate::Equivalent)
      json["statusReason"] = "proved equivalent: " + proof;
    else
      for (const std::size_t test : reachers)
        json["coveredBy"].push_back(std::to_string(test));
  }
  Json names = Json::array();
  for (const assess::Test &test : tests)
    names.push_back({{"id", std::to_string(names.size())}, {"name", test.name}});
  return {{"schemaVersion", "2"},
          {"thresholds", {{"high", 80}, {"low", 60}}},
          {"framework", {{"name", "Allele"}, {"version", ALLELE_VERSION}}},
          {"files", std::move(files)},
          {"testFiles", {{"", {{"tests", std::move(names)}}}}}};
}

Json suspectsJson(const std::vector<assess::Suspect> &suspects, const std::string &about,
                  const std::vector<std::string> &failing) {
  Json list = Json::array();
  Json files = Json::object();
  for (std::size_t index = 0, rank = 1; index < suspects.size(); ++index) {
    const assess::Suspect &suspect = suspects[index];
    rank = index > 0 && suspect.weight() != suspects[index - 1].weight() ? index + 1 : rank;
    const std::string path = shownPath(suspect.place.first);
    if (!files.contains(path))
      files[path] = asUtf8(os::readText(suspect.place.first));
    list.push_back(
        {{"rank", rank}, {"file", path}, {"line", suspect.place.second}, {"ochiai", suspect.ochiai}});
    if (suspect.remedy)
      list.back()["remedy"] = remedyOf(suspect);
  }
  return {{"version", 1},
          {"about", about},
          {"failing", failing},
          {"suspects", std::move(list)},
          {"files", std::move(files)}};
}

} // namespace allele::report
