// Runs tests that were built for tracing, with a mutant on or with none. See runtime/trace/Protocol.h.
#pragma once

#include "runtime/os/Process.h"

#include <span>

namespace allele::assess {

struct BedSettings {
  std::vector<std::filesystem::path> programs; // GoogleTest's
  std::vector<std::string> commands;           // for the shell; each is one test
  std::filesystem::path work;                  // a folder for all that is written
  /// Where the tests run. It is empty for a generated suite, and each job then has a scratch folder.
  std::filesystem::path folder;
  /// Besides their scratch folder. Nothing if the tests run unconfined.
  std::optional<std::vector<std::filesystem::path>> writable;
  unsigned jobs = 1;
};

enum class Ending : std::uint8_t { Passed, Failed, Endless };

/// A test, and what it did by itself with no mutant on.
struct Test {
  std::string name;
  std::size_t program = 0; // a place among the programs, and then the commands
  Ending ending = Ending::Passed;
  std::vector<std::uint64_t> outcomes;
  std::vector<std::uint64_t> reached;  // mutants
  std::vector<std::uint64_t> infected; // those of them that would have differed
  std::uint64_t steps = 0;
};

/// Some tests, as places among all, with one mutant on; 0 is none.
struct Trial {
  std::uint64_t mutant = 0;
  std::vector<std::size_t> tests;
};

/// A glance leaves out the commands, and overlooks leaks: following them takes longer than most tests.
enum class Care : bool { Glance, Full };

class TestBed {
public:
  /// Runs each test once. Throws project::InputError if a program does not list its tests, or if nothing was
  /// built for tracing.
  explicit TestBed(BedSettings settings);

  const std::vector<Test> &tests() const { return tests_; }
  /// Whether those that pass at a glance also do in one run, with full care.
  bool passTogether() const { return passTogether_; }
  const std::string &announcements() const { return announcements_; }

  /// A trial ends with its first test that does not pass.
  std::vector<Ending> run(std::span<const Trial> trials, Care care = Care::Full) const;

private:
  struct Run {
    Trial trial; // of one program
    bool isTraced = false;
    Care care = Care::Full; // the same for all of a job
  };

  bool isGenerated() const { return settings_.folder.empty(); }
  bool isCommand(std::size_t program) const { return program >= settings_.programs.size(); }
  os::Command commandOf(std::size_t program, const std::filesystem::path &job) const;
  void listTests(std::size_t program);
  /// From that test on; they are of one program.
  void traceEach(std::size_t first, Care care);
  std::uint64_t mostStepsOf(const Run &run) const;
  os::Command serving(std::size_t program, std::span<const Run> runs, const std::filesystem::path &job) const;
  /// Gives each run's ending and trace, as a test with no name.
  std::vector<Test> runProgram(std::size_t program, std::span<const Run> runs) const;

  BedSettings settings_;
  std::vector<Test> tests_;
  /// For each program: how long a run may take.
  std::vector<unsigned> seconds_;
  std::string announcements_;
  bool passTogether_ = true;
};

} // namespace allele::assess
