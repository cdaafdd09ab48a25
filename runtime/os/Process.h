// Child processes: other programs, and forks of this one. A child dies with its parent.
#pragma once

#include "runtime/os/Descriptor.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace allele::os {

enum class Output : std::uint8_t {
  Capture, // into ProcessResult::output and ::errors
  Merge,   // both streams into ProcessResult::output, in order
  Inherit,
};

struct Command {
  /// The first is the program, sought in PATH unless it has a slash. No shell reads them.
  std::vector<std::string> arguments;
  std::filesystem::path folder;                   // empty: the current one
  std::map<std::string, std::string> environment; // on top of the current one
  std::string input;                              // standard input, which then ends
  const Descriptor *inputDescriptor = nullptr;    // standard input instead
  Output output = Output::Capture;
  /// Kills the program and its descendants. Enforced by wait() and poll().
  std::optional<std::chrono::duration<double>> timeLimit;
  /// If given, the program runs under SandboxProfile::Program, and can write only beneath these folders.
  std::optional<std::vector<std::filesystem::path>> sandbox;
};

struct ProcessResult {
  int status = 0; // 128 + `signal` if one ended it
  int signal = 0;
  bool timedOut = false;
  std::string output;
  std::string errors;

  bool succeeded() const { return status == 0; }
  /// "exit status 3", "signal 11 (Segmentation fault)" or "out of time".
  std::string describe() const;
};

/// A child in the background. Destroying it kills the child if it still runs.
class Process {
public:
  /// Throws std::runtime_error, naming the program and the cause, if it cannot be started.
  static Process start(const Command &command);
  /// The child exits with what `body` returns, and runs no destructors or exit handlers. If `body` throws, it
  /// prints the message and exits with 70.
  static Process fork(const std::function<int()> &body);

  Process(Process &&other) noexcept;
  Process &operator=(Process &&other) noexcept;
  ~Process();

  int id() const { return state_.id; }
  /// The result, if the child has ended or ends within `patience`. May be asked again.
  std::optional<ProcessResult> poll(std::chrono::duration<double> patience = {});
  ProcessResult wait();
  /// Does not wait.
  void kill() const;

private:
  struct State {
    int id = 0;
    bool leadsGroup = false;
    Descriptor handle; // readable once the child has ended
    Descriptor output;
    Descriptor errors;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    std::optional<ProcessResult> result;
  };

  explicit Process(int id);
  void reap(bool timedOut);

  State state_;
};

/// Starts the program and waits for it.
ProcessResult run(const Command &command);

/// The cores that this process may use: at least one.
unsigned usableCoreCount();

} // namespace allele::os
