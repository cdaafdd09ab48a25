#include "runtime/writer/TestFiles.h"

#include "runtime/writer/SourceText.h"
#include "runtime/writer/Support.h"
#include "runtime/writer/TestBody.h"
#include "runtime/writer/Title.h"

#include <algorithm>
#include <tuple>

namespace allele::writer {
namespace {

using model::isSet;

constexpr std::size_t kMostTests = 120;
/// A C++ file costs seconds to compile whatever it holds, so smaller groups than this share one.
constexpr std::size_t kFewestTests = 30;

struct Entry {
  sequence::ObservedTest *observed = nullptr;
  const model::LinkedCallable *focus = nullptr;
  Requirements needs;
  Title title;
};

/// Tests with equal keys may share a file.
struct GroupKey {
  bool isInternal = false;
  bool isNew = true;  // if not, an earlier suite had the file, and `origin` is its stem
  std::string origin; // the subject's file that names the group; empty for the leftovers of several
  model::UnitId home = model::kNo<model::UnitId>;
  model::Language language = model::Language::Cxx;
  Flags flags;

  auto operator<=>(const GroupKey &) const = default;
};

using Groups = std::map<GroupKey, std::vector<Entry>>;

/// Orders tests as the subject's source does. Once they have names, it is the same in every run.
auto placeOf(const model::Program &program, const Entry &entry) {
  const std::vector<model::GoalId> &purpose = entry.observed->purpose;
  return std::tuple(entry.needs.isInternal, std::string_view(entry.focus->file), entry.focus->line,
                    purpose.empty() ? 0 : program.outcomeOf(purpose.front()).line,
                    std::string_view(entry.title.name), entry.observed);
}

/// In the order in which they take their names.
std::vector<Entry> entriesOf(const Subject &subject, std::vector<sequence::ObservedTest> &tests) {
  const model::Program &program = subject.program;
  std::vector<Entry> entries;
  entries.reserve(tests.size());
  for (sequence::ObservedTest &observed : tests)
    entries.push_back({&observed, &focusOf(program, observed), requirementsOf(program, observed), {}});
  std::ranges::sort(entries, {}, [&](const Entry &entry) { return placeOf(program, entry); });
  std::set<std::string> taken;
  for (const Entry &entry : entries)
    taken.insert(entry.observed->name);
  for (Entry &entry : entries) {
    entry.title = claimTitle(program, subject.vocabulary, *entry.observed, taken);
    entry.observed->name = entry.title.fullName();
  }
  return entries;
}

GroupKey naturalKeyOf(const model::Program &program, const Entry &entry) {
  const Requirements &needs = entry.needs;
  const std::string &file = entry.focus->file.empty() ? entry.focus->header : entry.focus->file;
  return {needs.isInternal,
          true,
          plainStem(isSet(needs.home) ? program.units[needs.home].source : file),
          needs.home,
          needs.language,
          flagsOfTest(program, needs)};
}

/// "api/stack_2_test.cpp" is "stack_2".
std::string stemOf(const std::string &file) {
  const std::string stem = plainStem(file);
  return stem.substr(0, stem.rfind("_test"));
}

Groups group(const model::Program &program, std::vector<Entry> entries) {
  // A test stays in its file, and a new one joins the nearest of those that it would have been grouped with.
  std::map<GroupKey, std::string> stems;
  for (const Entry &entry : entries)
    if (!entry.observed->file.empty())
      stems.try_emplace(naturalKeyOf(program, entry), stemOf(entry.observed->file));
  Groups groups;
  for (Entry &entry : entries) {
    GroupKey key = naturalKeyOf(program, entry);
    if (const auto stem = stems.find(key); stem != stems.end()) {
      // A program can include a source only once.
      if (!entry.observed->file.empty() && !isSet(key.home))
        stem->second = stemOf(entry.observed->file);
      key.isNew = false;
      key.origin = stem->second;
    }
    groups[key].push_back(std::move(entry));
  }

  std::map<GroupKey, std::vector<GroupKey>> small;
  for (const auto &[key, members] : groups) {
    GroupKey shared = key;
    shared.origin.clear();
    if (key.isNew && !isSet(key.home) && members.size() < kFewestTests)
      small[shared].push_back(key);
  }
  for (const auto &[shared, keys] : small)
    for (const GroupKey &key : keys.size() > 1 ? keys : std::vector<GroupKey>()) {
      std::ranges::move(groups[key], std::back_inserter(groups[shared]));
      groups.erase(key);
    }
  for (auto &[key, members] : groups)
    std::ranges::sort(members, {}, [&](const Entry &entry) { return placeOf(program, entry); });
  return groups;
}

/// Brings the tests of each suite together, where its first one is.
void gatherSuites(std::vector<Entry> &entries) {
  std::map<std::string, std::size_t> ranks;
  std::multimap<std::size_t, Entry> ranked;
  for (Entry &entry : entries) {
    const std::size_t rank = ranks.try_emplace(entry.title.suite, ranks.size()).first->second;
    ranked.emplace(rank, std::move(entry));
  }
  std::ranges::move(ranked | std::views::values, entries.begin());
}

std::size_t lineCount(const std::string &text) {
  return std::ranges::count(text, '\n');
}

void addFile(Project &project, const Subject &subject, Executable &program, const std::string &path,
             std::span<const Entry> entries) {
  Requirements needs = entries.front().needs;
  const Style style = styleOf(subject.program, needs, false);
  std::vector<TestBody> bodies;
  for (const Entry &entry : entries) {
    bodies.push_back(writeBody(subject.program, subject.vocabulary, *entry.observed, style));
    needs.merge(entry.needs);
    needs.includes.merge(bodies.back().includes);
  }

  std::string text = commentLine("Regression tests written by Allele. They record what the code does today.",
                                 needs.language) +
                     writePreamble(subject, needs, false);
  std::size_t lines = lineCount(text);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Title &title = entries[index].title;
    std::string test;
    for (const std::string &line : title.comment)
      test += commentLine(line, needs.language);
    const bool fits = title.fullName().size() <= 91;
    test += "TEST(" + title.suite + (fits ? ", " : ",\n     ") + title.name + ") {\n" + bodies[index].text +
            "}\n";
    project.tests.push_back({title.fullName(), program.name, path, lines + 1, lines + lineCount(test),
                             bodies[index].statements, entries[index].observed});
    entries[index].observed->file = path;
    lines += lineCount(test) + 1;
    text += test + "\n";
  }
  text.pop_back();

  project.files[path] = text;
  program.sources.push_back({path, flagsOfTest(subject.program, needs)});
  addSupport(project, program, needs, false);
}

} // namespace

void addTests(Project &project, const Subject &subject, std::vector<sequence::ObservedTest> &tests) {
  std::set<std::string> taken;
  for (auto &[key, entries] : group(subject.program, entriesOf(subject, tests))) {
    const std::string folder = key.isInternal ? "internal" : "api";
    if (project.programs.empty() || project.programs.back().name != folder + "_tests")
      project.programs.push_back({.name = folder + "_tests"});

    gatherSuites(entries);
    const std::size_t parts =
        isSet(key.home) || !key.isNew ? 1 : (entries.size() + kMostTests - 1) / kMostTests;
    for (std::size_t part = 0; part < parts; ++part) {
      const std::string stem = folder + "/" + (key.origin.empty() ? "other" : key.origin) +
                               (parts > 1 ? "_" + std::to_string(part + 1) : "");
      const std::size_t first = entries.size() * part / parts;
      addFile(project, subject, project.programs.back(),
              claimName(stem, taken) + "_test" + extensionOf(key.language),
              std::span(entries).subspan(first, entries.size() * (part + 1) / parts - first));
    }
  }
  // In the same order whether or not an earlier suite had them.
  for (Executable &program : project.programs)
    std::ranges::sort(program.sources, {}, &Source::path);
}

} // namespace allele::writer
