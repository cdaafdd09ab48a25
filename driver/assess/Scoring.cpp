#include "driver/assess/Scoring.h"

#include "driver/project/Errors.h"

#include <algorithm>

namespace allele::assess {
namespace {

/// Most mutants fall to the first few tests, and those that take fewest steps go first.
constexpr std::size_t kTestsInFirstRound = 12;

using Index = std::unordered_map<std::uint64_t, std::vector<std::size_t>>;

Index indexBy(const std::vector<Test> &tests, std::vector<std::uint64_t> Test::*mutants) {
  Index index;
  for (std::size_t test = 0; test < tests.size(); ++test)
    for (const std::uint64_t mutant : tests[test].*mutants)
      if (std::vector<std::size_t> &own = index[mutant]; own.empty() || own.back() != test)
        own.push_back(test);
  return index;
}

void requirePassing(const TestBed &bed) {
  for (const Test &test : bed.tests())
    if (test.ending != Ending::Passed)
      throw project::InputError(
          "`" + test.name +
          "` fails by itself with no mutant on, so nothing can be scored. `allele locate` looks for the "
          "cause; if it must write outside TMPDIR, give --writable");
  if (!bed.passTogether())
    throw project::InputError("the tests pass one by one, but not when they are run again together");
}

} // namespace

Index infectorsOf(const std::vector<Test> &tests) {
  return indexBy(tests, &Test::infected);
}

std::vector<Verdict> score(const TestBed &bed, const std::vector<Mutant> &mutants) {
  requirePassing(bed);
  Index reachers = indexBy(bed.tests(), &Test::reached);
  Index infectors = infectorsOf(bed.tests());
  std::vector<Trial> first;
  std::vector<Trial> all;
  for (const Mutant &mutant : mutants) {
    std::vector<std::size_t> &tests = infectors[mutant.id];
    std::ranges::sort(tests, {}, [&](std::size_t test) { return std::pair(bed.tests()[test].steps, test); });
    const auto middle =
        tests.begin() + static_cast<std::ptrdiff_t>(std::min(tests.size(), kTestsInFirstRound));
    first.push_back({mutant.id, {tests.begin(), middle}});
    all.push_back({mutant.id, tests});
  }
  const std::vector<Ending> early = bed.run(first, Care::Glance);
  for (std::size_t index = 0; index < mutants.size(); ++index)
    if (early[index] != Ending::Passed)
      all[index].tests.clear();
  const std::vector<Ending> late = bed.run(all);

  std::vector<Verdict> verdicts;
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    Verdict &verdict = verdicts.emplace_back(Verdict{.mutant = mutants[index]});
    if (const Ending ending = std::max(early[index], late[index]); ending != Ending::Passed) {
      verdict.fate = ending == Ending::Failed ? Fate::Killed : Fate::Endless;
    } else {
      verdict.reachers = reachers[mutants[index].id];
      verdict.fate = verdict.reachers.empty() ? Fate::Unreached : Fate::Survived;
    }
  }
  return verdicts;
}

} // namespace allele::assess
