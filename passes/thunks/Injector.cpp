#include "passes/thunks/Injector.h"

#include "passes/thunks/Listing.h"
#include "passes/thunks/Planner.h"
#include "passes/thunks/ThunkText.h"
#include "runtime/os/Channel.h"
#include "runtime/os/Process.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <sstream>

namespace allele::thunks {
namespace {

/// A copy of the compiler, in which errors and crashes do no harm.
class Trial {
public:
  Trial(ast::Compiler &compiler, const std::function<void(os::Channel &)> &body)
      : ends_(os::Channel::makePair()), process_(os::Process::fork([&] {
          // Clang's handlers would delete the output file, or go on as if this were the driver.
          for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGPIPE})
            std::signal(signal, SIG_DFL);
          ends_.first.close();
          compiler.beginTrial();
          body(ends_.second);
          return 0;
        })) {
    ends_.second.close();
  }

  /// Nothing if the process has died.
  std::optional<std::string> receive() { return ends_.first.receive(); }

private:
  std::pair<os::Channel, os::Channel> ends_;
  os::Process process_;
};

std::string environmentVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> requestedInstantiations() {
  std::vector<std::string> names;
  std::istringstream list(environmentVariable("ALLELE_INSTANTIATE"));
  for (std::string name; std::getline(list, name, ';');)
    if (!name.empty())
      names.push_back(name);
  return names;
}

Plan readUnit(ast::Compiler &compiler) {
  Trial reading(compiler, [&](os::Channel &parent) {
    ast::Subject subject(compiler, requestedInstantiations());
    parent.send(encode(planUnit(subject)));
  });
  if (const std::optional<std::string> plan = reading.receive())
    return decodePlan(*plan);
  const std::string source = compiler.sourcePath();
  return {.interface = {.unit = compiler.unit(),
                        .skipped = {{source, source, 1, "Allele crashed as it read the declarations"}}}};
}

/// Tries the pieces, parses for real those before the first failure, and returns the rest.
/// A template reports its errors once only, so what passes after a failure has proved nothing yet.
std::span<Piece> runRound(ast::Compiler &compiler, std::span<Piece> pieces) {
  Trial trial(compiler, [&](os::Channel &parent) {
    for (const Piece &piece : pieces)
      if (piece.error.empty()) {
        compiler.parse(piece.text, piece.macro);
        parent.send(compiler.takeError());
      }
  });

  std::size_t settled = 0;
  bool hasFailed = false;
  for (Piece &piece : pieces) {
    if (piece.error.empty()) {
      const std::optional<std::string> verdict = trial.receive();
      piece.error = verdict.value_or("the compiler crashed");
      if (!verdict)
        break;
      hasFailed |= !piece.error.empty();
      if (!hasFailed)
        compiler.parse(piece.text, piece.macro);
    }
    if (!hasFailed)
      ++settled;
  }
  return pieces.subspan(settled);
}

} // namespace

void injectThunks(ast::Compiler &compiler) {
  Plan plan = readUnit(compiler);
  for (std::span<Piece> rest = plan.pieces; !rest.empty();)
    rest = runRound(compiler, rest);

  const std::string dump = environmentVariable("ALLELE_DUMP");
  if (dump == "thunks")
    for (const Piece &piece : plan.pieces)
      std::fprintf(stderr, "%s%s%s\n", piece.text.c_str(),
                   piece.error.empty() ? "" : "// dropped: ", piece.error.c_str());

  const Survivors survivors = survivorsOf(std::move(plan));
  compiler.parse(tablesText(model::encode(survivors.interface), survivors.planned));
  if (dump == "interface")
    std::fputs(listingOf(survivors.interface).c_str(), stderr);
}

} // namespace allele::thunks
