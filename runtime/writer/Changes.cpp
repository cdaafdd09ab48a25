#include "runtime/writer/Changes.h"

#include "runtime/os/Files.h"
#include "runtime/writer/SourceText.h"

#include <algorithm>
#include <sstream>

namespace allele::writer {
namespace {

using Lines = std::vector<std::string>;

Lines bodyOf(const std::string &text, const std::string &test) {
  const std::size_t dot = test.find('.');
  const auto headingWith = [&](const char *space) {
    return text.find("\nTEST(" + test.substr(0, dot) + "," + space + test.substr(dot + 1) + ") {\n");
  };
  const std::size_t heading = std::min(headingWith(" "), headingWith("\n     "));
  if (heading == std::string::npos)
    return {};
  const std::size_t start = text.find("{\n", heading) + 2;
  std::istringstream stream(text.substr(start, text.find("\n}\n", heading) - start));
  Lines lines;
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line.erase(0, line.find_first_not_of(' ')));
  return lines;
}

/// Each line of `other` cancels one that is equal.
Lines without(Lines lines, const Lines &other) {
  for (const std::string &line : other)
    if (const auto equal = std::ranges::find(lines, line); equal != lines.end())
      lines.erase(equal);
  return lines;
}

} // namespace

void compareTests(const Project &project, const std::filesystem::path &out,
                  std::vector<sequence::Change> &changes) {
  const OutputFolder folder(out);
  std::map<std::string, std::string> earlier;
  std::erase_if(changes, [&](sequence::Change &change) {
    const auto [file, isNew] = earlier.try_emplace(change.file);
    if (isNew && folder.holds(change.file))
      file->second = os::readText(out / change.file);
    const Lines before = bodyOf(file->second, change.test);
    const auto now = std::ranges::find(project.tests, change.test, &TestEntry::name);
    if (change.removal.empty() && now == project.tests.end())
      change.removal = "no file could include all that it needs";
    const Lines after = change.removal.empty() ? bodyOf(project.files.at(now->file), change.test) : Lines();
    change.before = without(before, after);
    change.after = without(after, before);
    return !before.empty() && change.before.empty();
  });
}

std::string describeChanges(const std::vector<sequence::Change> &changes) {
  constexpr std::size_t kMostShown = 20;
  std::string text;
  for (const sequence::Change &change : changes | std::views::take(kMostShown)) {
    if (!change.removal.empty()) {
      text += "removed " + change.test + ": " + asDisplayText(change.removal) + "\n";
      continue;
    }
    text += "behaviour has changed in " + change.test + "\n";
    for (const std::string &line : change.before)
      text += "  - " + asDisplayText(line) + "\n";
    for (const std::string &line : change.after)
      text += "  + " + asDisplayText(line) + "\n";
  }
  if (changes.size() > kMostShown)
    text += "and " + std::to_string(changes.size() - kMostShown) + " more: see \"changed\" in report.json\n";
  return text;
}

} // namespace allele::writer
