#include "driver/change/Reach.h"

#include "driver/project/Errors.h"
#include "driver/project/JsonFile.h"
#include "driver/project/Subject.h"
#include "runtime/writer/Reach.h"

namespace allele::change {

namespace fs = std::filesystem;
using project::Json;

Reach readReach(const fs::path &suite) {
  const fs::path path = suite / writer::kReachFile;
  const auto refusal = [&](const std::string &what) {
    return project::InputError(project::shownPath(path) + " is " + what +
                               "; run `allele gen`, or name the suite with --out");
  };
  if (!fs::exists(path))
    throw refusal("missing");
  try {
    const Json json = project::readJsonObject(path).value_or(Json());
    if (json.at("version") != writer::kReachVersion)
      throw refusal("from another version of Allele");
    Reach reach{.tests = json.at("tests"), .functions = json.at("functions")};
    for (const auto &[input, digest] : json.at("inputs").items())
      reach.inputs[fs::weakly_canonical(suite / input)] = digest;
    for (const std::string file : json.at("under_test"))
      reach.underTest.insert(fs::weakly_canonical(suite / file));
    for (const auto &[symbol, tests] : reach.functions)
      if (std::ranges::any_of(tests, [&](std::size_t test) { return test >= reach.tests.size(); }))
        throw refusal("damaged");
    return reach;
  } catch (const Json::exception &) {
    throw refusal("damaged");
  }
}

} // namespace allele::change
