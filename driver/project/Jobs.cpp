#include "driver/project/Jobs.h"

#include "driver/project/Errors.h"

#include <atomic>
#include <csignal>

namespace allele::project {
namespace {

constexpr std::chrono::milliseconds kPatience{10};

std::atomic<int> stopSignal = 0;
std::atomic<bool> isFromTerminal = false;

void noteSignal(int signal, siginfo_t *origin, void * /*context*/) {
  isFromTerminal = origin->si_code == SI_KERNEL;
  stopSignal = signal;
}

void stopIfAsked() {
  if (const int signal = stopSignal)
    throw Interrupted(signal);
}

os::ProcessResult waitFor(os::Process &process) {
  for (;;) {
    std::optional<os::ProcessResult> result = process.poll(kPatience);
    stopIfAsked();
    if (result)
      return std::move(*result);
  }
}

} // namespace

void catchStopSignals() {
  struct sigaction action = {};
  action.sa_sigaction = noteSignal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) // as under nohup
      sigaction(signal, &action, nullptr);
  }
}

std::vector<os::ProcessResult> runAll(const std::vector<os::Command> &commands, unsigned jobs) {
  std::vector<os::ProcessResult> results(commands.size());
  std::map<std::size_t, os::Process> running;
  for (std::size_t next = 0; next < commands.size() || !running.empty();) {
    for (; next < commands.size() && running.size() < jobs; ++next)
      running.emplace(next, os::Process::start(commands[next]));
    for (auto entry = running.begin(); entry != running.end();) {
      std::optional<os::ProcessResult> result =
          entry->second.poll(kPatience / static_cast<double>(running.size()));
      if (result)
        results[entry->first] = std::move(*result);
      entry = result ? running.erase(entry) : std::next(entry);
    }
    stopIfAsked();
  }
  return results;
}

os::ProcessResult run(const os::Command &command) {
  os::Process process = os::Process::start(command);
  return waitFor(process);
}

os::ProcessResult runFinishing(const os::Command &command) {
  os::Process process = os::Process::start(command);
  while (stopSignal == 0 && !process.poll(kPatience))
    continue;
  // A terminal signals the whole process group, so the program has that one already.
  if (int expected = SIGINT;
      stopSignal.compare_exchange_strong(expected, 0) && !isFromTerminal && !process.poll())
    kill(process.id(), SIGINT);
  return waitFor(process);
}

} // namespace allele::project
