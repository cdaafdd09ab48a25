// allele: the command line. See docs/commands.md.
#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <csignal>
#include <iostream>

namespace {

using namespace allele;

CLI::App &addSubjectCommand(CLI::App &allele, const std::string &name, const std::string &help,
                            cli::SubjectWords &subject) {
  CLI::App &command = *allele.add_subcommand(name, help);
  command.add_option("FILE", subject.files, "C or C++ sources, or headers")->required()->type_name("");
  command.footer("Words after -- are compiler and linker flags, as in: allele " + name +
                 " a.c -- -Iinclude -lz");
  return command;
}

void printConfig(const std::string &what) {
  const std::vector<std::string> words =
      what == "plugin" ? std::vector{project::pluginPath().string()} : project::runtimeLinkFlags();
  for (const std::string &word : words)
    std::cout << word << (&word == &words.back() ? '\n' : ' ');
}

int runCommand(int argc, char **argv) {
  char **const dashes = std::find(argv, argv + argc, std::string_view("--"));
  cli::SubjectWords subject = {.flags = {std::min(dashes + 1, argv + argc), argv + argc}};

  CLI::App allele("Writes GoogleTest suites for C and C++ code.", "allele");
  allele.require_subcommand(0, 1);

  options::Options genOptions;
  CLI::App &gen =
      addSubjectCommand(allele, "gen", "Generate a suite, run it and measure its coverage", subject);
  options::addOptions(gen, genOptions);

  cli::RankOptions rankOptions;
  CLI::App &rank = addSubjectCommand(
      allele, "rank", "List the variables that most control the code, or FILE:LINE of it", subject);
  rank.add_option("--graph", rankOptions.graph, "Keep the dependency graph, as JSON")->type_name("FILE");
  rank.add_option("--dot", rankOptions.dot, "Keep it in Graphviz's language")->type_name("FILE");
  rank.add_option("--svg", rankOptions.svg, "Draw it, with Graphviz's dot")->type_name("FILE");
  rank.add_option("--around", rankOptions.around, "Give --dot and --svg only this variable's neighbourhood")
      ->type_name("NAME");
  options::addCountOption(rank, "--top", rankOptions.top, "How many variables to list (default: 20)");
  options::addRankingOption(rank, rankOptions.ranking);
  options::addSeedOption(rank, rankOptions.seed);

  std::string what;
  CLI::App &config = *allele.add_subcommand("config", "Print what a build by hand needs");
  config.add_option("WHAT", what, "The path for -fpass-plugin, or the linker's flags")
      ->required()
      ->check(CLI::IsMember({"plugin", "libs"}));

  if (const auto status = options::parse(allele, static_cast<int>(dashes - argv), argv))
    return *status;
  project::catchStopSignals();
  if (gen)
    return cli::generate(subject, genOptions);
  if (rank)
    return cli::rank(subject, rankOptions);
  if (!config)
    throw project::InputError("give a command: gen, rank or config (see --help)");
  printConfig(what);
  return options::Done;
}

int fail(std::string_view message, options::ExitStatus status) {
  std::cerr << "allele: error: " << message << (message.ends_with('\n') ? "" : "\n");
  return status;
}

} // namespace

int main(int argc, char **argv) try {
  return runCommand(argc, argv);
} catch (const project::Interrupted &request) {
  // A calling shell stops its own loop only if the signal is what ends this process.
  std::signal(request.signal, SIG_DFL);
  return std::raise(request.signal);
} catch (const project::InputError &error) {
  return fail(error.what(), options::BadInput);
} catch (const std::system_error &error) {
  return fail(error.what(), options::BadInput);
} catch (const std::exception &error) {
  return fail(error.what(), options::Broken);
}
