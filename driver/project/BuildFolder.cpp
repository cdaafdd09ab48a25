#include "driver/project/BuildFolder.h"

#include "driver/project/CommandLog.h"
#include "driver/project/Errors.h"
#include "driver/project/Patterns.h"
#include "driver/project/Subject.h"
#include "runtime/os/Files.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <nlohmann/json.hpp>

#include <set>

namespace allele::project {
namespace {

namespace fs = std::filesystem;
namespace tooling = clang::tooling;
using llvm::StringRef;
using Words = std::vector<std::string>;

/// Clang's reader takes YAML, which lets a file that is cut short pass for a shorter one.
void requireJson(const std::string &text, const fs::path &path) {
  if (!nlohmann::json::accept(text))
    throw InputError(shownPath(path) + " is not valid JSON, or is cut short; delete it, and build again");
}

std::vector<tooling::CompileCommand> readCommands(const std::string &text, const fs::path &path) {
  requireJson(text, path);
  std::string error;
  std::unique_ptr<tooling::CompilationDatabase> database =
      tooling::JSONCompilationDatabase::loadFromBuffer(text, error, tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    throw InputError(shownPath(path) + " is not a compilation database: " + error);
  return tooling::expandResponseFiles(std::move(database), llvm::vfs::createPhysicalFileSystem())
      ->getAllCompileCommands();
}

Words splitWords(StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

class Reader {
public:
  explicit Reader(BuildFolder &build) : build_(build) {}

  void readDatabase(const fs::path &path) {
    for (const tooling::CompileCommand &command : readCommands(os::readText(path), path))
      addCommand(command, path.parent_path());
  }

  void readLog(const fs::path &path) {
    const std::string text = os::readText(path);
    llvm::SmallVector<StringRef> lines;
    StringRef(text).split(lines, '\n', -1, /*KeepEmpty=*/false);
    for (const tooling::CompileCommand &command : readCommands("[" + llvm::join(lines, ",\n") + "]", path))
      addCommand(command, path.parent_path());
  }

  /// A database has no links. CMake's makefiles keep each in a file, and a build.ninja in a variable.
  void readLinks(const fs::path &path) {
    const std::string text = os::readText(path);
    for (const StringRef line : llvm::split(text, '\n')) {
      const auto [name, value] = line.split('=');
      if (path.filename() == "link.txt")
        addLink(splitWords(line), path.parent_path().parent_path().parent_path());
      else if (matches(name.trim().str(), {"LINK_LIBRARIES", "LINK_PATH", "LINK_ARGS"}))
        addLink(splitWords(value), path.parent_path());
      // A static library's own dependencies are on no link line, unless some program uses it.
      else if (name.ends_with(":FILEPATH"))
        addLink({value.str()}, path.parent_path());
      else if (name == "CMAKE_HOME_DIRECTORY:INTERNAL" && path.parent_path() == build_.path)
        build_.root = fs::weakly_canonical(value.str());
    }
  }

private:
  static std::optional<Flags> trySorting(const Words &words, const fs::path &folder) try {
    return sortFlags(words, folder);
  } catch (const InputError &) {
    return std::nullopt; // another language, or a precompiled header
  }

  void addLink(const Words &words, const fs::path &folder) {
    for (const std::string &flag : trySorting(words, folder).value_or(Flags()).link)
      if (!flag.ends_with(".o"))
        build_.libraries.push_back(flag);
  }

  void addCommand(const tooling::CompileCommand &command, const fs::path &home) {
    if (command.CommandLine.empty())
      return;
    const fs::path folder = home / command.Directory;
    const Words words(command.CommandLine.begin() + 1, command.CommandLine.end());
    addLink(words, folder);
    const std::optional<Flags> flags = trySorting(words, folder);
    if (!flags || !flags->makesCode)
      return;
    // The value of a flag that Clang does not know looks like one more input.
    const std::vector<fs::path> inputs =
        command.Filename == "-" ? flags->inputs : std::vector{(folder / command.Filename).lexically_normal()};
    for (const fs::path &source : inputs) {
      const std::optional<Language> named = flags->language ? flags->language : languageOf(source);
      if (!named && flags->output.extension() == ".o")
        build_.libraries.push_back(flags->output);
      // A configure script deletes its trials.
      if (!named || !fs::is_regular_file(source))
        continue;
      const bool isCxx =
          !flags->language && StringRef(fs::path(command.CommandLine[0]).filename().string()).contains("++");
      // An object that was built again has only its latest flags.
      const auto [entry, isNew] = places_.try_emplace({source, flags->output}, build_.compilations.size());
      build_.compilations.resize(places_.size());
      build_.compilations[entry->second] = {source, folder, isCxx ? Language::Cxx : *named, *flags};
    }
  }

  BuildFolder &build_;
  std::map<std::pair<fs::path, fs::path>, std::size_t> places_;
};

} // namespace

BuildFolder readBuildFolder(const fs::path &path) {
  if (!fs::exists(path))
    throw InputError("the build folder " + path.string() + " does not exist");
  const bool isFolder = fs::is_directory(path);
  BuildFolder build{.path = isFolder ? fs::canonical(path) : fs::canonical(path).parent_path()};
  const fs::path database = isFolder ? build.path / "compile_commands.json" : fs::canonical(path);
  Reader reader(build);
  if (fs::exists(database))
    reader.readDatabase(database);

  // Sorted, since the order of a folder differs between file systems.
  std::set<fs::path> records;
  for (const fs::directory_entry &entry :
       fs::recursive_directory_iterator(build.path, fs::directory_options::skip_permission_denied))
    if (matches(entry.path().filename(), {kCommandLog, "link.txt", "build.ninja", "CMakeCache.txt"}) &&
        entry.is_regular_file())
      records.insert(entry);
  for (const fs::path &record : records)
    if (record.filename() != kCommandLog)
      reader.readLinks(record);
    else if (!fs::exists(database))
      reader.readLog(record);

  if (build.compilations.empty())
    throw InputError(
        fs::exists(database)
            ? shownPath(database) + " lists no C or C++ source that exists; configure the project again"
            : path.string() + " has no compile_commands.json. With CMake, configure with "
                              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON. With Make, build from clean with "
                              "CC=allele-cc CXX=allele-c++");
  return build;
}

} // namespace allele::project
