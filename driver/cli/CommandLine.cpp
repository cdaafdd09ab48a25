#include "driver/cli/CommandLine.h"

#include "driver/cli/Manual.h"
#include "driver/cli/SettingsFile.h"
#include "driver/project/Errors.h"
#include "driver/report/Results.h"
#include "runtime/corpus/CorpusFile.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <charconv>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;
using project::InputError;
using Words = std::vector<std::string>;

void addBuild(CLI::App &command, Request &request) {
  command
      .add_option("-p,--build", request.build,
                  "The project's build folder, which has compile_commands.json or was built with allele-cc")
      ->type_name("DIR");
}

void addSubject(CLI::App &command, Request &request) {
  command
      .add_option("FILE", request.files, "C or C++ sources or headers; with -p, folders too, or none for all")
      ->type_name("");
  addBuild(command, request);
}

double percentIn(const std::string &word, std::size_t start = 0) {
  const char *end = word.data() + word.size() - word.ends_with('%');
  double percent = -1;
  if (std::from_chars(word.data() + start, end, percent).ptr != end || !(percent >= 0) || percent > 100)
    throw CLI::ValidationError("--fail-under", "'" + word + "' is not a percentage from 0 to 100");
  return percent;
}

/// CLI11 would split a word in brackets at its commas.
void addTexts(CLI::App &command, const std::string &name, Words &texts, const std::string &help) {
  command
      .add_option_function<std::string>(
          name, [&texts](const std::string &text) { texts.push_back(text); }, help + "; repeatable")
      ->type_name("TEXT")
      ->trigger_on_parse();
}

void addGates(CLI::App &command, report::Gates &gates) {
  const auto read = [&gates](const Words &words) {
    for (const std::string &word : words) {
      const std::size_t start = word.find('=') + 1;
      const std::string criterion = start == 0 ? "branch" : word.substr(0, start - 1);
      gates.leastPercent[criterion] = percentIn(word, start);
      if (!options::isMeasured(criterion))
        throw CLI::ValidationError("--fail-under", "'" + criterion + "' is no criterion that has a figure");
    }
  };
  command
      .add_option_function<Words>(
          "--fail-under", read,
          "Exit with 1 if branch coverage is lower, or another's as in mcdc=80; repeatable")
      ->type_name("PERCENT")
      ->allow_extra_args(false);
  command.add_flag("--fail-on-fault", gates.forbidsFaults, "Exit with 1 if a fault was found");
}

void addGenOptions(CLI::App &command, Request &request) {
  addSubject(command, request);
  options::addOptions(command, request.options);
  command
      .add_option("--since", request.since, "Search only the code that has changed since this git revision")
      ->type_name("REV");
  addGates(command, request.gates);
}

void addAssessOptions(CLI::App &command, Request &request) {
  AssessOptions &assess = request.assess;
  command
      .add_option("FILE", request.files, "Sources or folders to look at (default: all that is under test)")
      ->type_name("");
  options::addOutOption(command, request.options.out);
  options::addPaths(command, "--gtest", assess.programs,
                    "A GoogleTest program of your own, in place of the generated suite; repeatable");
  addTexts(command, "--test", assess.commands, "Or a shell command that exits with 0 if its tests pass");
  options::addPaths(command, "--writable", assess.writable,
                    "A folder that the tests may write to; repeatable");
  command
      .add_option_function<std::string>(
          "--report", [&assess](const std::string &word) { assess.report = word; },
          "Folder for the pages (default: the suite's report, or allele-report for your own tests)")
      ->type_name("DIR");
  options::addRunOptions(command, request.options);
  options::addCountOption(command, "--top", assess.top, "How many to list in the terminal (default: 10)");
}

void addMutateOptions(CLI::App &command, Request &request) {
  addAssessOptions(command, request);
  command
      .add_option_function<std::string>(
          "--fail-under",
          [&request](const std::string &word) { request.assess.leastPercent = percentIn(word); },
          "Exit with 1 if a smaller share of the mutants is killed")
      ->type_name("PERCENT");
}

void addLocateOptions(CLI::App &command, Request &request) {
  addAssessOptions(command, request);
  command
      .add_option("--fault", request.assess.fault,
                  "A reproducer in the suite's faults/, in place of failing tests")
      ->type_name("NAME")
      ->excludes("--gtest", "--test");
}

void addSelectOptions(CLI::App &command, Request &request) {
  command.add_option("--since", request.since, "The git revision to compare the working tree with")
      ->required()
      ->type_name("REV");
  options::addOutOption(command, request.options.out);
}

void addRankOptions(CLI::App &command, Request &request) {
  RankOptions &rank = request.rank;
  addSubject(command, request);
  command.add_option("--graph", rank.graph, "Keep the dependency graph, as JSON")->type_name("FILE");
  command.add_option("--dot", rank.dot, "Keep it in Graphviz's language")->type_name("FILE");
  command.add_option("--svg", rank.svg, "Draw it, with Graphviz's dot")->type_name("FILE");
  command.add_option("--around", rank.around, "Give --dot and --svg only this variable's neighbourhood")
      ->type_name("NAME");
  options::addCountOption(command, "--top", rank.top, "How many variables to list (default: 20)");
  options::addRankingOption(command, request.options.ranking);
  options::addSeedOption(command, request.options.seed);
}

void addExplainOptions(CLI::App &command, Request &request) {
  command.add_option("PLACE", request.place, "FILE:LINE")->required()->type_name("");
  options::addOutOption(command, request.options.out);
  addTexts(command, "--value", request.answers.values, "Search on, trying this number or string");
  addTexts(command, "--calls", request.answers.calls, "Search on, from this sequence of calls");
  addTexts(command, "--rule", request.answers.rules, "Search on, with this line added to rules.txt");
  options::addBudgetOptions(command, request.options);
}

void addCheckOptions(CLI::App &command, Request &request) {
  addSubject(command, request);
  options::addPaths(command, "--sarif", request.check.logs,
                    "Take the findings from this file, and run no analyser; repeatable");
  options::addBudgetOptions(command, request.options);
  options::addOutOption(command, request.check.out);
  options::addScopeOptions(command, request.options);
  command.add_flag("--fail-on-fault", request.gates.forbidsFaults,
                   "Exit with 1 if a fault was confirmed or found");
}

void addMergeOptions(CLI::App &command, Request &request) {
  const auto read = [&request](const Words &words) {
    Words files;
    for (const std::string &word : words)
      if (fs::exists(fs::path(word) / corpus::kFileName))
        request.suites.emplace_back(word);
      else if (fs::is_regular_file(word))
        files.push_back(word);
      else
        throw CLI::ValidationError(word + " is no suite: it has no " + corpus::kFileName);
    request.files = files.empty() ? request.files : files;
  };
  command
      .add_option_function<Words>("SUITE", read,
                                  "Folders of suites; and the sources, if they were made by hand")
      ->required()
      ->type_name("");
  addBuild(command, request);
  options::addOutOption(command, request.options.out);
  addGates(command, request.gates);
}

void addCommands(CLI::App &allele, Request &request) {
  allele.name("allele")
      ->description("Writes GoogleTest suites for C and C++ code.")
      ->require_subcommand(0, 1);
  allele.footer("Examples:\n"
                "  allele gen parser.c lexer.c -- -Iinclude\n"
                "  allele gen -p build\n"
                "  allele explain parser.c:120\n"
                "Each command has its own --help. Settings can be kept in allele.toml.");
  const auto add = [&](const std::string &name, const std::string &help, const std::string &footer) {
    return allele.add_subcommand(name, help)->footer(footer)->callback([&request, name] {
      request.command = name;
    });
  };
  addGenOptions(*add("gen", "Generate a suite, or bring one up to date; run it, and report",
                     "Words after -- are compiler and linker flags.\n"
                     "Examples:\n"
                     "  allele gen codec.c -- -Iinclude -lz\n"
                     "  allele gen -p build --api include --time 60 --fail-under 90\n"
                     "  CC=allele-cc ./configure && make && allele gen -p .\n"
                     "  mpirun -n 8 allele gen -p build --time 600"),
                request);
  CLI::App &report =
      *add("report", "Write a suite's HTML, LCOV, Cobertura and SARIF reports, and check its gates",
           "Examples:\n  allele report --fail-under 90 --fail-under mcdc=80 --fail-on-fault");
  options::addOutOption(report, request.options.out);
  addGates(report, request.gates);
  addExplainOptions(*add("explain", "Say why a line's goals are open; given an answer, search on",
                         "Examples:\n"
                         "  allele explain door.cpp:37\n"
                         "  allele explain door.cpp:37 --value 4711 --time 5\n"
                         "  allele explain door.cpp:37 --calls 'door.setCode(4711); door.open(_)'\n"
                         "  allele explain codec.c:80 --rule 'encode data counted-by size'"),
                    request);
  addCheckOptions(*add("check", "Run static analysers, and confirm or refute each fault that they report",
                       "Words after -- are compiler and linker flags.\n"
                       "Examples:\n  allele check codec.c -- -Iinclude\n"
                       "  allele check -p build --sarif gcc.sarif --time 60 --fail-on-fault"),
                  request);
  addMutateOptions(*add("mutate", "Score a suite by the mutants that it kills, and list the survivors",
                        "Examples:\n  allele mutate --fail-under 90\n"
                        "  allele mutate src --gtest traced/unit_tests\n"
                        "  allele mutate --test 'make -s check' --writable ."),
                   request);
  addLocateOptions(*add("locate", "Rank the lines that may be why tests fail, or why a fault occurs",
                        "Examples:\n  allele locate\n  allele locate --gtest traced/unit_tests\n"
                        "  allele locate --fault allele-tests/faults/null_dereference_in_parse.c"),
                   request);
  addSelectOptions(*add("select", "Print the --gtest_filter of the tests that a change can affect",
                        "Examples:\n  tests-build/api_tests \"$(allele select --since main)\""),
                   request);
  addMergeOptions(*add("merge", "Join the suites of several shards into one",
                       "Examples:\n"
                       "  allele gen -p build --shard 1/2 --out shard1\n"
                       "  allele gen -p build --shard 2/2 --out shard2\n"
                       "  allele merge shard1 shard2"),
                  request);
  addRankOptions(*add("rank", "List the variables that most control the code, or FILE:LINE of it",
                      "Words after -- are compiler and linker flags.\n"
                      "Examples:\n  allele rank door.cpp:37 -- -Iinclude\n  allele rank -p build --top 10"),
                 request);
  add("config", "Print what a build by hand needs, the man page, or a shell's completion",
      "Examples:\n"
      "  clang-22 -O2 -fpass-plugin=$(allele config plugin) a.c $(allele config libs)\n"
      "  source <(allele config bash)")
      ->add_option("WHAT", request.topic,
                   "plugin and libs for a generator; trace and trace-libs for your own tests; or a text")
      ->required()
      ->check(CLI::IsMember({"plugin", "libs", "trace", "trace-libs", "man", "bash", "zsh"}));
}

/// Takes out the words after --, which CLI11 would read as files.
void takeFlags(Words &words, Request &request) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end())
    request.flags.assign(dashes + 1, words.end());
  words.erase(dashes, words.end());
}

/// Reads words of `allele gen` that come from a file.
void applyWords(Words words, Request &request, const std::string &origin) try {
  takeFlags(words, request);
  CLI::App gen;
  gen.set_help_flag();
  addGenOptions(gen, request);
  gen.parse(Words(words.rbegin(), words.rend()));
} catch (const CLI::ParseError &error) {
  throw InputError(origin + ": " + error.what());
}

void applySettings(Request &request) {
  CLI::App gen;
  gen.set_help_flag();
  addGenOptions(gen, request);
  for (const Setting &setting : readSettings(kSettingsFile)) {
    const CLI::Option *option = gen.get_option_no_throw("--" + setting.name);
    if (!option && setting.name != "files" && setting.name != "flags")
      throw InputError(setting.place + ": `" + setting.name + "` is no option of `allele gen`");
    Words words = setting.name == "flags" ? Words{"--"} : Words();
    for (const std::string &value : setting.values)
      words.push_back(option ? "--" + setting.name + "=" + value : value);
    applyWords(words, request, setting.place);
  }
}

void applyRecord(const fs::path &suite, Request &request) try {
  applyWords(report::readReport(suite).value("subject", Words()), request,
             (suite / "report.json").string() + " was made in another folder, or of files that are gone");
} catch (const report::Json::exception &error) {
  report::refuseResults(suite, error);
}

std::optional<options::ExitStatus> applyCommandLine(Words words, Request &request) {
  takeFlags(words, request);
  std::vector<char *> pointers;
  for (std::string &word : words)
    pointers.push_back(word.data());
  CLI::App allele;
  addCommands(allele, request);
  return options::parse(allele, static_cast<int>(pointers.size()), pointers.data());
}

} // namespace

std::variant<Request, options::ExitStatus> readRequest(const Words &words) {
  Request given;
  if (const auto status = applyCommandLine(words, given))
    return *status;
  if (given.command.empty())
    throw InputError("give a command: gen, report, explain, check, mutate, locate, select, merge, rank or "
                     "config (see --help)");
  if (given.command == "config")
    return given;

  Request request;
  applySettings(request);
  Request settled = request;
  applyCommandLine(words, settled);
  // A shard that was killed has a corpus, but no report.
  const auto reported = std::ranges::find_if(
      given.suites, [](const fs::path &suite) { return fs::exists(suite / "report.json"); });
  if (reported != given.suites.end())
    applyRecord(*reported, request);
  else if (!given.answers.empty())
    applyRecord(settled.options.out, request);
  applyCommandLine(words, request);
  return request;
}

std::string writeManual(const std::string &form) {
  Request unused;
  CLI::App allele;
  addCommands(allele, unused);
  std::vector<CommandHelp> commands;
  for (const CLI::App *command : std::as_const(allele).get_subcommands({})) {
    CommandHelp &help = commands.emplace_back(CommandHelp{
        .name = command->get_name(), .text = command->get_description(), .footer = command->get_footer()});
    for (const CLI::Option *option : command->get_options())
      help.options.push_back(
          {.name = option->get_name(),
           .letter = option->get_snames().empty() ? "" : "-" + option->get_snames().front(),
           .value = option->get_type_name(),
           .text = option->get_description()});
  }
  return form == "man"    ? writeManPage(commands)
         : form == "bash" ? writeBashCompletion(commands)
                          : writeZshCompletion(commands);
}

} // namespace allele::cli
