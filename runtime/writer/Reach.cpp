#include "runtime/writer/Reach.h"

#include "runtime/os/Files.h"

#include <nlohmann/json.hpp>

namespace allele::writer {

std::string writeReach(const Project &project, const Subject &subject) {
  using Json = nlohmann::json;
  const model::Program &program = subject.program;
  std::set<std::string> paths;
  for (const model::Unit &unit : program.units) {
    paths.insert(unit.source);
    for (const model::Header &header : unit.headers)
      paths.insert(header.path);
  }
  Json inputs = Json::object();
  for (const std::string &path : paths)
    if (std::error_code unreadable; std::filesystem::is_regular_file(path, unreadable))
      inputs[subject.paths.fromSuite(path)] = os::digestOf(os::readText(path));

  Json names = Json::array();
  std::map<model::GoalId, std::set<std::size_t>> callers;
  for (const TestEntry &test : project.tests) {
    for (const model::GoalId goal : test.observed->covered)
      if (program.goals[goal].kind == model::OutcomeKind::Entry)
        callers[goal].insert(names.size());
    names.push_back(test.name);
  }
  std::map<std::string, std::set<std::size_t>> functions;
  std::set<std::string> files;
  for (const model::LinkedFunction &function : program.functions)
    if (function.isUnderTest) {
      files.insert(function.file);
      functions[symbolOf(function)].insert(callers[function.goals[0]].begin(),
                                           callers[function.goals[0]].end());
    }
  Json underTest = Json::array();
  for (const std::string &file : files)
    underTest.push_back(subject.paths.fromSuite(file));
  // Who calls a static function of the same name in other code is not known.
  for (const model::LinkedFunction &function : program.functions)
    if (!function.isUnderTest)
      functions.erase(symbolOf(function));
  return Json{{"version", kReachVersion},
              {"inputs", inputs},
              {"under_test", underTest},
              {"tests", names},
              {"functions", functions}}
             .dump(-1, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

} // namespace allele::writer
