#include "driver/project/Generator.h"

#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/os/Files.h"
#include "runtime/writer/Paths.h"

#include <algorithm>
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

void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words compilerCall(const Source &source, const Flags &flags, const Words &step) {
  const bool isC = source.language == Language::C;
  Words words = {isC ? cCompiler() : cxxCompiler()};
  append(words, flags.of(source.language));
  append(words, {"-w", "-ferror-limit=5", "-x", isC ? "c" : "c++", source.compiled});
  append(words, step);
  return words;
}

Source sourceNamed(const fs::path &path, const Flags &flags) {
  std::error_code error;
  if (!fs::is_regular_file(path, error))
    throw InputError("cannot read " + path.string() + ": " + (error ? error.message() : "it is not a file"));
  const std::string extension = path.extension();
  const bool isCxx = kCxxSources.contains(extension) || kCxxHeaders.contains(extension);
  if (!isCxx && extension != ".c" && extension != ".h" && !flags.language)
    throw InputError(path.string() +
                     " is not named like a C or C++ file; if it is one, add -- -x c or -- -x c++");
  return {.path = fs::absolute(path),
          .compiled = fs::absolute(path),
          .language = flags.language.value_or(isCxx ? Language::Cxx : Language::C),
          .isHeader = isHeader(path)};
}

/// A .h file is C++ if it comes with other C++, or if it is not valid C.
void decideLanguageOfHeaders(Subject &subject) {
  const bool hasCxx = std::ranges::count(subject.sources, Language::Cxx, &Source::language) > 0;
  for (Source &source : subject.sources)
    if (source.isHeader &&
        (hasCxx ||
         !project::run({.arguments = compilerCall(source, subject.flags, {"-fsyntax-only"})}).succeeded()))
      source.language = Language::Cxx;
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

void require(const os::ProcessResult &result, const std::string &problem) {
  if (!result.succeeded())
    throw InputError(problem + ":\n" + (result.output.empty() ? result.describe() : result.output));
}

} // namespace

Subject describeSubject(const Words &files, const Words &flags) {
  Subject subject = {.flags = sortFlags(flags)};
  std::set<fs::path> seen;
  for (const std::string &file : files)
    if (Source source = sourceNamed(file, subject.flags); seen.insert(fs::canonical(source.path)).second)
      subject.sources.push_back(std::move(source));
  if (!subject.flags.language)
    decideLanguageOfHeaders(subject);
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
  if (headers.size() < 2 || std::ranges::count(subject.sources, Language::Cxx, &Source::language) == 0)
    return {};
  std::string text;
  std::string trial;
  for (const fs::path &header : headers) {
    text += writer::Paths(folder).includeLine(header, {});
    trial += "#include \"" + header.string() + "\"\n";
  }
  const Source fromInput = {.compiled = "-", .language = Language::Cxx};
  if (!project::run({.arguments = compilerCall(fromInput, subject.flags, {"-fsyntax-only"}), .input = trial})
           .succeeded())
    return {};
  const std::string path = "units/public.headers.cpp"; // no header's own source can have this name
  const fs::path source = fs::weakly_canonical(fs::absolute(folder)) / path;
  subject.sources.insert(subject.sources.begin(),
                         {.path = source, .compiled = source, .language = Language::Cxx});
  return {{path, text}};
}

fs::path buildGenerator(const Subject &subject, const fs::path &folder, unsigned jobs) {
  const auto command = [&folder](Words words) {
    return os::Command{
        .arguments = std::move(words), .environment = {{"TMPDIR", folder}}, .output = os::Output::Merge};
  };
  const std::string plugin = "-fpass-plugin=" + pluginPath().string();
  fs::path program = folder / "generator";
  Words link = {cxxCompiler(), "-o", program};
  std::vector<os::Command> compiles;
  for (const Source &source : subject.sources) {
    link.push_back(folder / (std::to_string(compiles.size()) + ".o"));
    compiles.push_back(
        command(compilerCall(source, subject.flags, {plugin, "-O2", "-c", "-o", link.back()})));
  }
  append(link, runtimeLinkFlags());
  append(link, subject.flags.link);

  const std::vector<os::ProcessResult> results = runAll(compiles, jobs);
  for (std::size_t index = 0; index < results.size(); ++index)
    require(results[index], shownPath(subject.sources[index].path) + " does not compile");
  require(project::run(command(link)), "the files do not link");
  return program;
}

std::string shownPath(const fs::path &path) {
  const fs::path absolute = fs::absolute(path).lexically_normal();
  const fs::path relative = absolute.lexically_proximate(fs::current_path());
  return *relative.begin() == ".." ? absolute : relative;
}

} // namespace allele::project
