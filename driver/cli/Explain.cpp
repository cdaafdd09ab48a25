#include "driver/cli/Commands.h"
#include "driver/project/Errors.h"
#include "driver/report/Explanation.h"
#include "runtime/os/Files.h"

#include <charconv>
#include <iostream>

namespace allele::cli {
namespace {

namespace fs = std::filesystem;
using project::InputError;

/// The file itself, or else the only one whose path ends so.
std::size_t findFile(const report::Results &results, const std::string &name) {
  std::vector<std::size_t> alike;
  std::error_code missing;
  for (std::size_t file = 0; file < results.details().at("files").size(); ++file) {
    const std::string path = results.file(file).at("path");
    if (fs::equivalent(path, name, missing))
      return file;
    if (path == name || (path.ends_with("/" + name) && !fs::exists(name)))
      alike.push_back(file);
  }
  if (alike.size() != 1)
    throw InputError(alike.empty() ? "the suite in " + results.folder().string() + " tests no code in " + name
                                   : "several files are called " + name + "; give more of the path");
  return alike.front();
}

std::string explanationOf(const fs::path &suite, const Place &place) try {
  const report::Results results(suite);
  const std::size_t file = findFile(results, place.file);
  if (const std::string path = results.file(file).at("path");
      fs::exists(path) &&
      os::digestOf(os::readText(path)) != results.file(file).at("digest").get<std::string>())
    std::cerr << "allele: warning: " << place.file
              << " has changed since the suite was made, so its lines may "
              << "have moved\n";
  const std::optional<std::string> text = report::Explainer(results).explain(file, place.line);
  if (!text)
    throw InputError(place.file + ":" + std::to_string(place.line) + " has no code that runs");
  return *text;
} catch (const report::Json::exception &error) {
  report::refuseResults(suite, error);
} catch (const std::out_of_range &error) {
  report::refuseResults(suite, error);
}

/// The shell has mostly taken a string's quotes away.
std::string asLiteral(const std::string &value) {
  char *end = nullptr;
  std::strtold(value.c_str(), &end);
  const bool isNumber = value.find_first_of("+-.0123456789") == 0 && *end == '\0';
  const bool isQuoted = value.size() > 1 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0];
  if (isNumber || isQuoted)
    return value;
  std::string literal = "\"";
  for (const char c : value)
    literal += c == '\n'               ? "\\n"
               : c == '\r'             ? "\\r"
               : c == '"' || c == '\\' ? std::string{'\\', c}
                                       : std::string{c};
  return literal + '"';
}

/// Lines added to one of the user's files. They are taken out again unless the search accepts them.
class Addition {
public:
  Addition(fs::path path, const std::string &heading, const std::vector<std::string> &lines)
      : path_(std::move(path)),
        before_(fs::exists(path_) ? std::optional(os::readFile(path_)) : std::nullopt),
        isPending_(!lines.empty()) {
    std::string text = before_.value_or(heading);
    for (std::string line : lines) {
      std::ranges::replace(line, '\n', ' ');
      text += (text.empty() || text.ends_with('\n') ? "" : "\n") + line + "\n";
    }
    if (isPending_)
      os::writeFile(path_, text);
  }

  void withdraw() const {
    if (isPending_ && before_)
      os::writeFile(path_, *before_);
    else if (isPending_)
      fs::remove(path_);
  }

private:
  fs::path path_;
  std::optional<std::string> before_;
  bool isPending_;
};

int searchOn(Request request) {
  if (request.files.empty() && request.build.empty())
    throw InputError("the suite was made by hand: add the answer to its hints.txt or rules.txt, and run the "
                     "generator again");
  std::vector<std::string> lines;
  lines.reserve(request.answers.values.size() + request.answers.calls.size());
  for (const std::string &value : request.answers.values)
    lines.push_back("value " + asLiteral(value));
  for (const std::string &calls : request.answers.calls)
    lines.push_back("calls " + calls);
  const fs::path &out = request.options.out;
  const Addition hints(out / "hints.txt", "#: Allele hints, format 1\n", lines);
  const Addition rules(request.options.rules.value_or(out / "rules.txt"), "", request.answers.rules);
  request.options.fresh = false;
  request.gates = {};
  const int status = generate(request);
  if (status == options::BadInput) {
    hints.withdraw();
    rules.withdraw();
  }
  return status;
}

} // namespace

int explain(const Request &request) {
  const std::optional<Place> place = placeIn(request.place);
  if (!place)
    throw InputError(request.place + " is not FILE:LINE");
  std::string text = explanationOf(request.options.out, *place);
  if (!request.answers.empty()) {
    if (const int status = searchOn(request); status != options::Done)
      return status;
    text = explanationOf(request.options.out, *place);
  }
  std::cout << text;
  if (request.answers.empty() && text.find("  is covered") == std::string::npos &&
      text.find("is infeasible: ") == std::string::npos)
    std::cout << "If you know the way, answer with --value, --calls or --rule, and the search goes on.\n";
  return options::Done;
}

} // namespace allele::cli
