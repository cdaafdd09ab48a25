#include "driver/assess/TestBed.h"

#include "driver/project/Errors.h"
#include "driver/project/Jobs.h"
#include "runtime/os/Files.h"
#include "runtime/trace/Protocol.h"

#include <fmt/format.h>

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <sstream>
#include <utility>

namespace allele::assess {
namespace {

namespace fs = std::filesystem;
using project::InputError;

/// A mutant is endless if it takes this many steps, and so many times those of its tests besides. Unlike a
/// time, that gives the same verdict on a busy machine.
constexpr std::uint64_t kSpareSteps = 1 << 21;
constexpr std::uint64_t kStepsPerStep = 32;
/// For a test that fails, and whose own steps may be endless.
constexpr std::uint64_t kMostTracedSteps = 1ULL << 28;
/// The search keeps no test that runs long, and one bug can make hundreds of them endless.
constexpr std::uint64_t kMostGeneratedSteps = 1 << 24;
/// For what waits, or spins in code that is not traced.
constexpr unsigned kSpareSeconds = 5;
constexpr unsigned kMostTracedSeconds = 600;
constexpr std::size_t kMostRunsInJob = 48;
constexpr std::size_t kJobsPerCore = 4;

Ending endingOf(int status, int signal) {
  return status == 0 && signal == 0                             ? Ending::Passed
         : status == ALLELE_ENDLESS_STATUS || signal == SIGALRM ? Ending::Endless
                                                                : Ending::Failed;
}

/// The last is what follows the last end.
std::vector<Test> readTraces(const fs::path &path) {
  const std::string bytes = fs::exists(path) ? os::readFile(path) : "";
  std::vector<Test> runs(1);
  std::array<std::uint64_t, 2> record = {};
  for (std::size_t at = 0; at + sizeof record <= bytes.size(); at += sizeof record) {
    std::memcpy(record.data(), &bytes[at], sizeof record);
    const auto [kind, value] = record;
    Test &run = runs.back();
    if (kind == AlleleRecordOutcome)
      run.outcomes.push_back(value);
    if (kind == AlleleRecordReached || kind == AlleleRecordInfected)
      run.reached.push_back(value);
    if (kind == AlleleRecordInfected)
      run.infected.push_back(value);
    if (kind == AlleleRecordSteps)
      run.steps = std::max(run.steps, value);
    if (const int status = static_cast<int>(value); kind == AlleleRecordEnd) {
      run.ending = endingOf(WEXITSTATUS(status), WTERMSIG(status));
      runs.emplace_back();
    }
  }
  return runs;
}

InputError notTraced(const std::string &what) {
  return InputError(what + " was not built for tracing: compile with `allele config trace`, and link with "
                           "`allele config trace-libs`");
}

} // namespace

TestBed::TestBed(BedSettings settings)
    : settings_(std::move(settings)), seconds_(settings_.programs.size() + settings_.commands.size(),
                                               isGenerated() ? kSpareSeconds : kMostTracedSeconds) {
  for (std::size_t program = 0; program < seconds_.size(); ++program) {
    const std::size_t first = tests_.size();
    if (isCommand(program))
      tests_.push_back({.name = settings_.commands[program - settings_.programs.size()], .program = program});
    else
      listTests(program);
    // Most suites have no leak, and one run of all their tests shows that.
    traceEach(first, Care::Glance);
    Trial passing;
    for (std::size_t test = first; test < tests_.size(); ++test)
      if (tests_[test].ending == Ending::Passed)
        passing.tests.push_back(test);
    const unsigned alone = std::exchange(seconds_[program], kMostTracedSeconds);
    const auto start = std::chrono::steady_clock::now();
    const Ending together = run({&passing, 1})[0];
    const auto taken = std::chrono::ceil<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    seconds_[program] = alone;
    if (together != Ending::Passed) {
      passTogether_ = false;
      traceEach(first, Care::Full);
    }
    seconds_[program] = kSpareSeconds + 4 * taken.count();
  }
  if (!fs::exists(settings_.work / "models/all"))
    throw notTraced("what the tests run");
  announcements_ = os::readFile(settings_.work / "models/all");
}

void TestBed::traceEach(std::size_t first, Care care) {
  std::vector<Run> runs;
  for (std::size_t test = first; test < tests_.size(); ++test)
    runs.push_back({.trial = {.tests = {test}}, .isTraced = true, .care = care});
  if (runs.empty())
    return;
  for (std::size_t test = first; Test &traced : runProgram(tests_[first].program, runs)) {
    traced.name = std::move(tests_[test].name);
    traced.program = tests_[test].program;
    tests_[test++] = std::move(traced);
  }
}

os::Command TestBed::commandOf(std::size_t program, const fs::path &job) const {
  const fs::path scratch = job / "scratch";
  for (const fs::path &folder : {scratch, settings_.work / "models"})
    fs::create_directories(folder);
  os::Command command = {.folder = settings_.folder.empty() ? scratch : settings_.folder,
                         .environment = {{"TMPDIR", scratch},
                                         {"TEST_TMPDIR", scratch},
                                         {"ASAN_OPTIONS", "symbolize=0"},
                                         {"LSAN_OPTIONS", ""},
                                         {"GTEST_FAIL_FAST", "1"},
                                         {ALLELE_TRACE_VARIABLE, job / "trace"}},
                         .output = os::Output::Merge,
                         .timeLimit = std::chrono::seconds(seconds_[program]),
                         .sandbox = settings_.writable};
  // A generated test needs far less, and a mutant can spend many seconds on filling gigabytes.
  if (isGenerated())
    command.environment["ASAN_OPTIONS"] += ":max_allocation_size_mb=128";
  if (command.sandbox)
    command.sandbox->insert(command.sandbox->end(), {job, settings_.work / "models"});
  if (isCommand(program))
    command.arguments = {"/bin/sh", "-c", settings_.commands[program - settings_.programs.size()]};
  else
    command.arguments = {fs::absolute(settings_.programs[program]), "--gtest_list_tests"};
  return command;
}

void TestBed::listTests(std::size_t program) {
  os::Command command = commandOf(program, settings_.work / "list");
  command.output = os::Output::Capture;
  command.environment.insert(
      {{ALLELE_MODELS_VARIABLE, settings_.work / "models/all"}, {"GTEST_FILTER", "*"}});
  const os::ProcessResult result = project::run(command);
  const std::size_t before = tests_.size();
  std::istringstream lines(result.output);
  for (std::string line, suite; std::getline(lines, line);) {
    std::string word;
    std::istringstream(line) >> word;
    if (!line.starts_with("  "))
      suite = word.ends_with('.') ? word : "";
    else if (!suite.empty() && (suite + word).find("DISABLED_") == std::string::npos)
      tests_.push_back({.name = suite + word, .program = program});
  }
  if (!result.succeeded() || (tests_.size() == before && !isGenerated()))
    throw InputError(fmt::format("{} lists no GoogleTest tests ({}); give any other program with --test\n{}",
                                 settings_.programs[program].string(), result.describe(), result.errors));
}

std::uint64_t TestBed::mostStepsOf(const Run &run) const {
  if (run.isTraced)
    return isGenerated() ? kMostGeneratedSteps : kMostTracedSteps;
  std::uint64_t steps = 0;
  for (const std::size_t test : run.trial.tests)
    steps += tests_[test].ending == Ending::Endless
                 ? 0
                 : std::max<std::uint64_t>(tests_[test].steps, ALLELE_FEW_STEPS);
  return kSpareSteps + kStepsPerStep * steps;
}

os::Command TestBed::serving(std::size_t program, std::span<const Run> runs, const fs::path &job) const {
  os::Command command = commandOf(program, job);
  if (isCommand(program)) {
    command.environment[ALLELE_MUTANT_VARIABLE] = std::to_string(runs[0].trial.mutant);
    command.environment[ALLELE_STEPS_VARIABLE] = std::to_string(mostStepsOf(runs[0]));
    if (runs[0].isTraced)
      command.environment[ALLELE_MODELS_VARIABLE] = settings_.work / "models/all";
    else
      command.environment.erase(ALLELE_TRACE_VARIABLE);
    return command;
  }
  std::string lines;
  for (const Run &run : runs) {
    lines += fmt::format("{} {} {} {:d} --gtest_filter=", run.trial.mutant, mostStepsOf(run),
                         seconds_[program], run.isTraced);
    for (const std::size_t test : run.trial.tests)
      lines += tests_[test].name + ':';
    lines.back() = '\n';
  }
  os::writeFile(job / "runs", lines);
  if (runs[0].care == Care::Glance)
    command.environment["ASAN_OPTIONS"] +=
        ":detect_leaks=0:malloc_context_size=0:detect_stack_use_after_return=0";
  command.environment[ALLELE_RUNS_VARIABLE] = job / "runs";
  *command.timeLimit *= static_cast<double>(runs.size() + 1);
  return command;
}

std::vector<Test> TestBed::runProgram(std::size_t program, std::span<const Run> runs) const {
  const fs::path jobs = settings_.work / "jobs";
  const std::size_t share =
      isCommand(program)
          ? 1
          : std::clamp<std::size_t>(runs.size() / (kJobsPerCore * settings_.jobs), 1, kMostRunsInJob);
  const auto partAt = [&](std::size_t first) {
    return runs.subspan(first, std::min(share, runs.size() - first));
  };
  std::vector<os::Command> commands;
  for (std::size_t first = 0; first < runs.size(); first += share)
    commands.push_back(serving(program, partAt(first), jobs / std::to_string(first)));

  std::vector<Test> traces;
  for (const os::ProcessResult &result : project::runAll(commands, settings_.jobs)) {
    std::vector<Test> own = readTraces(jobs / std::to_string(traces.size()) / "trace");
    if (isCommand(program))
      own.back().ending = result.timedOut ? Ending::Endless : endingOf(result.status, result.signal);
    else if (own.size() == 1 && result.succeeded())
      throw notTraced(settings_.programs[program]);
    else if (own.pop_back(); own.size() != partAt(traces.size()).size())
      throw InputError(fmt::format("{} ended between two tests, with {}; give it with --test",
                                   settings_.programs[program].string(), result.describe()));
    std::ranges::move(own, std::back_inserter(traces));
  }
  os::emptyFolder(jobs);
  return traces;
}

std::vector<Ending> TestBed::run(std::span<const Trial> trials, Care care) const {
  std::vector<Ending> endings(trials.size(), Ending::Passed);
  const std::size_t programs = care == Care::Full ? seconds_.size() : settings_.programs.size();
  for (std::size_t program = 0; program < programs; ++program) {
    std::vector<Run> runs;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < trials.size(); ++place) {
      Trial own = trials[place];
      std::erase_if(own.tests, [&](std::size_t test) { return tests_[test].program != program; });
      if (endings[place] == Ending::Passed && !own.tests.empty()) {
        runs.push_back({.trial = std::move(own), .care = care});
        places.push_back(place);
      }
    }
    for (std::size_t index = 0; const Test &result : runProgram(program, runs))
      endings[places[index++]] = result.ending;
  }
  return endings;
}

} // namespace allele::assess
