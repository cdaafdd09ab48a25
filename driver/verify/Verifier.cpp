#include "driver/verify/Verifier.h"

#include "driver/project/Errors.h"
#include "driver/verify/WrittenSuite.h"
#include "runtime/os/Files.h"

#include <utility>

namespace allele::verify {
namespace {

constexpr int kShuffles = 3;
// Generous, since a test that runs out of time on a busy machine is lost.
constexpr double kSecondsPerProgram = 20;
constexpr double kSecondsPerTest = 0.25;

class Verifier {
public:
  explicit Verifier(const BuildSettings &settings)
      : settings_(settings), suite_(settings.suite), build_(settings), filterFile_(settings.work / "filter") {
  }

  void verify() {
    // Each round builds what the folder holds and runs it in order, and only the last has no complaint.
    for (Blame blame; !(blame = findBadTests()).empty();)
      suite_.dropTests(blame);
    std::vector<std::string> programs;
    for (const auto &[program, tests] : suite_.programs())
      programs.push_back(program);
    suite_.setCoverage(build_.measure(programs));
    suite_.dropFaults(findFalseFaults(build_, suite_.reproducers(false)));
    if (const Names reproducers = suite_.reproducers(true); !reproducers.empty()) {
      suite_.dropFaults(findFalseFaults(another(Purpose::CheckReads, "reads"), reproducers));
    }
  }

private:
  SuiteBuild another(Purpose purpose, const std::string &folder) const {
    BuildSettings settings = settings_;
    settings.work /= folder;
    settings.purpose = purpose;
    return SuiteBuild(settings);
  }

  Blame findBadTests() {
    if (const os::ProcessResult result = build_.build({"all"}); !result.succeeded())
      return blameFailedBuild(result.output);
    build_.forgetCoverage();
    Blame blame;
    addBlame(build_, Run::InOrder, "", blame);
    // The tests that are left have passed these once, and dropping others does not change them.
    if (std::exchange(hasRun_, true))
      return blame;
    addBlame(build_, Run::Shuffled, "", blame);
    const SuiteBuild gcc = another(Purpose::Gcc, "gcc");
    gcc.build({"all"}); // the subject may be for Clang alone
    for (const Run order : {Run::InOrder, Run::Shuffled})
      addBlame(gcc, order, "built by GCC, it ", blame);
    return blame;
  }

  void addBlame(const SuiteBuild &build, Run order, const std::string &preface, Blame &blame) const {
    for (auto [program, tests] : suite_.programs()) {
      std::erase_if(tests, [&blame](const std::string &test) { return blame.contains(test); });
      if (build.has(program))
        for (const auto &[test, reason] :
             blameRun(tests, [&](const Names &some) { return runTests(build, program, some, order); }))
          blame[test] = preface + reason;
    }
  }

  Blame blameFailedBuild(const std::string &log) const {
    Blame blame = blameBuild(log, suite_.tests());
    if (!blame.empty())
      return blame;
    // One program that cannot be linked need not cost the others.
    for (const auto &[program, tests] : suite_.programs())
      for (const std::string &test : build_.has(program) ? Names() : tests)
        blame[test] = "its program does not build";
    if (blame.empty() || blame.size() == suite_.tests().size())
      throw std::runtime_error("the suite does not build:\n" + log);
    return blame;
  }

  os::ProcessResult runTests(const SuiteBuild &build, const std::string &program, const Names &tests,
                             Run order) const {
    // In a file, since the names can be too many for one argument. No test is called "none".
    std::string filter = "--gtest_filter=none";
    for (const std::string &test : tests)
      filter.append(":").append(test);
    os::writeFile(filterFile_, filter + "\n");

    const int repeats = order == Run::Shuffled ? kShuffles : 1;
    os::ProcessResult result =
        build.run(program,
                  {"--gtest_flagfile=" + filterFile_.string(), "--gtest_color=no", "--gtest_brief=0",
                   "--gtest_print_time=1", order == Run::Shuffled ? "--gtest_shuffle" : "--gtest_shuffle=0",
                   "--gtest_random_seed=1", "--gtest_repeat=" + std::to_string(repeats)},
                  kSecondsPerProgram + kSecondsPerTest * repeats * static_cast<double>(tests.size()), order);
    if (result.output.find("LeakSanitizer has encountered a fatal error") != std::string::npos)
      throw project::InputError(
          "LeakSanitizer cannot run here, as under a debugger or strace, so the suite is not verified");
    return result;
  }

  static Blame findFalseFaults(const SuiteBuild &build, const Names &reproducers) {
    if (!reproducers.empty())
      build.build(reproducers);
    Blame blame;
    for (const std::string &reproducer : reproducers)
      if (!build.has(reproducer))
        blame[reproducer] = "its reproducer does not build";
      else if (sanitizerFinding(build.run(reproducer, {}, kSecondsPerProgram, Run::Reproducer).output)
                   .empty())
        blame[reproducer] = "its reproducer trips no sanitizer";
    return blame;
  }

  const BuildSettings &settings_;
  WrittenSuite suite_;
  SuiteBuild build_;
  std::filesystem::path filterFile_;
  bool hasRun_ = false;
};

} // namespace

void verifySuite(const BuildSettings &settings) {
  Verifier(settings).verify();
}

} // namespace allele::verify
