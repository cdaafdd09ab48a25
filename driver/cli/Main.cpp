// allele: the command line. See docs/commands.md.
#include "driver/cli/CommandLine.h"
#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/model/Spelling.h"

#include <csignal>
#include <iostream>

namespace {

using namespace allele;

int printConfig(const std::string &topic) {
  if (topic == "plugin")
    std::cout << project::pluginPath().string() << '\n';
  else if (topic == "libs")
    std::cout << model::join(project::runtimeLinkFlags(), " ") << '\n';
  else if (topic == "trace")
    std::cout << model::join(project::tracingFlags(), " ") << '\n';
  else if (topic == "trace-libs")
    std::cout << project::tracerPath().string() << '\n';
  else
    std::cout << cli::writeManual(topic);
  return options::Done;
}

int runCommand(const std::vector<std::string> &words) {
  const auto parsed = cli::readRequest(words);
  if (const auto *status = std::get_if<options::ExitStatus>(&parsed))
    return *status;
  const auto &request = std::get<cli::Request>(parsed);
  project::catchStopSignals();
  const std::map<std::string, std::function<int(const cli::Request &)>> commands = {
      {"gen", cli::generate},  {"report", cli::writeReport}, {"explain", cli::explain},
      {"check", cli::check},   {"merge", cli::merge},        {"rank", cli::rank},
      {"mutate", cli::mutate}, {"locate", cli::locate},      {"select", cli::select}};
  return request.command == "config" ? printConfig(request.topic) : commands.at(request.command)(request);
}

int fail(std::string_view message, options::ExitStatus status) {
  std::cerr << "allele: error: " << message << (message.ends_with('\n') ? "" : "\n");
  return status;
}

} // namespace

int main(int argc, char **argv) try {
  return runCommand({argv, argv + argc});
} catch (const project::Interrupted &request) {
  // A calling shell stops its own loop only if the signal is what ends this process.
  std::signal(request.signal, SIG_DFL);
  return std::raise(request.signal);
} catch (const project::InputError &error) {
  return fail(error.what(), options::BadInput);
} catch (const writer::Refusal &error) {
  return fail(error.what(), options::BadInput);
} catch (const std::system_error &error) {
  return fail(error.what(), options::BadInput);
} catch (const std::exception &error) {
  return fail(error.what(), options::Broken);
}
