#include "driver/project/Subject.h"

#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Paths.h"

#include <algorithm>
#include <iostream>
#include <ranges>
#include <set>

namespace allele::project {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const std::set<std::string> kCxxSources = {".cc", ".cpp", ".cxx", ".c++", ".cp", ".C"};
const std::set<std::string> kCxxHeaders = {".hh", ".hpp", ".hxx", ".h++", ".H"};

bool isHeader(const fs::path &path) {
  return path.extension() == ".h" || kCxxHeaders.contains(path.extension());
}

bool compiles(const Source &source, const std::string &input = "") {
  os::Command command = source.compilation({"-fsyntax-only"});
  command.input = input;
  return project::run(command).succeeded();
}

/// A .h file is C++ if it comes with other C++, or if it is not valid C.
void decideLanguageOfHeaders(Subject &subject, const Flags &flags) {
  const bool hasCxx = std::ranges::count(subject.sources, Language::Cxx, &Source::language) > 0;
  for (Source &source : subject.sources)
    if (source.isHeader && (hasCxx || !compiles(source))) {
      source.language = Language::Cxx;
      source.flags = flags.cxx;
    }
}

/// Those that include the most come first: an umbrella header brings in the others in an order that works.
std::vector<fs::path> headersIn(const std::vector<fs::path> &paths) {
  std::set<std::pair<std::ptrdiff_t, fs::path>> ranked;
  const auto consider = [&](const fs::path &file) {
    if (fs::is_regular_file(file) && isHeader(file)) {
      const std::string text = os::readFile(file);
      ranked.emplace(-std::ranges::distance(std::views::split(text, std::string_view("#include \""))),
                     fs::canonical(file));
    }
  };
  for (const fs::path &path : paths) {
    consider(path);
    if (fs::is_directory(path))
      std::ranges::for_each(fs::recursive_directory_iterator(path), consider);
  }
  std::vector<fs::path> headers;
  std::ranges::copy(ranked | std::views::values, std::back_inserter(headers));
  return headers;
}

} // namespace

os::Command Source::compilation(const Words &step) const {
  const bool isC = language == Language::C;
  Words words = {isC ? cCompiler() : cxxCompiler()};
  words.insert(words.end(), flags.begin(), flags.end());
  // Clang makes errors of some warnings about old code, which -w alone leaves on.
  words.insert(words.end(), {"-w", "-Wno-everything", "-ferror-limit=5", "-x", isC ? "c" : "c++", compiled});
  words.insert(words.end(), step.begin(), step.end());
  return {.arguments = words, .folder = folder, .output = os::Output::Merge};
}

std::optional<Language> languageOf(const fs::path &path) {
  const std::string extension = path.extension();
  if (kCxxSources.contains(extension) || kCxxHeaders.contains(extension))
    return Language::Cxx;
  return extension == ".c" || extension == ".h" ? std::optional(Language::C) : std::nullopt;
}

Flags readUserFlags(const Words &words) {
  Flags flags = sortFlags(words);
  if (!flags.inputs.empty())
    throw InputError(shownPath(flags.inputs.front()) + " is no flag; files to test go before the --");
  for (const std::string &flag : flags.unknown)
    std::cerr << "allele: warning: Clang does not know " << flag << ", so it is left out\n";
  return flags;
}

Source sourceNamed(const fs::path &path, const Flags &flags) {
  std::error_code error;
  if (!fs::is_regular_file(path, error))
    throw InputError("cannot read " + path.string() + ": " + (error ? error.message() : "it is not a file"));
  const std::optional<Language> language = flags.language ? flags.language : languageOf(path);
  if (!language)
    throw InputError(path.string() +
                     " is not named like a C or C++ file; if it is one, add -- -x c or -- -x c++");
  return {.path = fs::absolute(path),
          .compiled = fs::absolute(path),
          .language = *language,
          .flags = flags.of(*language),
          .isHeader = isHeader(path)};
}

Subject describeSubject(const Words &files, const Words &words) {
  const Flags flags = readUserFlags(words);
  Subject subject = {.link = flags.link};
  std::set<fs::path> seen;
  for (const std::string &file : files)
    if (Source source = sourceNamed(file, flags); seen.insert(fs::canonical(source.path)).second)
      subject.sources.push_back(std::move(source));
  if (!flags.language)
    decideLanguageOfHeaders(subject, flags);
  return subject;
}

writer::Files giveHeadersSources(Subject &subject, const fs::path &folder) {
  writer::Files files;
  std::set<std::string> taken;
  for (Source &source : subject.sources) {
    if (!source.isHeader)
      continue;
    const std::string path = "units/" + writer::claimName(writer::plainStem(source.path), taken) +
                             (source.language == Language::C ? ".c" : ".cpp");
    files[path] = writer::Paths(folder).includeLine(fs::canonical(source.path), {});
    source.compiled = fs::weakly_canonical(fs::absolute(folder)) / path;
  }
  return files;
}

writer::Files giveApiASource(Subject &subject, const std::vector<fs::path> &api, const fs::path &folder) {
  const std::vector<fs::path> headers = headersIn(api);
  const auto peer = std::ranges::find(subject.sources, Language::Cxx, &Source::language);
  if (headers.size() < 2 || peer == subject.sources.end())
    return {};
  std::string text;
  std::string trial;
  for (const fs::path &header : headers) {
    text += writer::Paths(folder).includeLine(header, {});
    trial += "#include \"" + header.string() + "\"\n";
  }
  Source source = {.compiled = "-", .language = Language::Cxx, .flags = peer->flags, .folder = peer->folder};
  if (!compiles(source, trial))
    return {};
  const std::string path = "units/public.headers.cpp"; // no header's own source can have this name
  source.path = source.compiled = fs::weakly_canonical(fs::absolute(folder)) / path;
  subject.sources.insert(subject.sources.begin(), source);
  return {{path, text}};
}

std::string shownPath(const fs::path &path) {
  const fs::path absolute = fs::absolute(path).lexically_normal();
  const fs::path relative = absolute.lexically_proximate(fs::current_path());
  return *relative.begin() == ".." ? absolute : relative;
}

} // namespace allele::project
