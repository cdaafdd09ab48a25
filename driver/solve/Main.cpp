// allele-solve: answers the queries that a generator sends over its standard input. See docs/solver.md.
#include "driver/solve/Checker.h"
#include "runtime/os/Channel.h"

#include <unistd.h>

#include <csignal>
#include <iostream>

int main() try {
  using namespace allele;
  // The supervisor decides what follows Ctrl-C.
  std::signal(SIGINT, SIG_IGN);
  os::Channel supervisor{os::Descriptor(STDIN_FILENO)};
  const std::optional<std::string> subject = supervisor.receive();
  if (!subject)
    return 0;
  solve::Checker checker(solving::decode<solving::Subject>(*subject));
  while (const std::optional<std::string> query = supervisor.receive())
    supervisor.send(encode(checker.answer(solving::decode<solving::Query>(*query))));
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
