#include "driver/project/Generator.h"

#include "driver/project/Cache.h"
#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "driver/project/Libraries.h"
#include "runtime/os/Files.h"

#include <algorithm>
#include <ranges>

namespace allele::project {
namespace {

namespace fs = std::filesystem;

struct Object {
  Source source;
  fs::path path; // empty until it is compiled
  Symbols symbols;
};

std::string diagnosticsOf(const os::ProcessResult &result) {
  return result.output.empty() ? result.describe() : result.output;
}

std::string firstErrorOf(const os::ProcessResult &result) {
  const std::string text = diagnosticsOf(result);
  const std::size_t error = text.find("error: ");
  const std::size_t start = error == std::string::npos ? 0 : text.rfind('\n', error) + 1;
  const std::string line = text.substr(start, text.find('\n', start) - start);
  return line + (line.ends_with("file not found") ? " (if the build makes that file, build first)" : "");
}

/// CMake keeps the objects of a target in one folder. Any other object stands alone.
fs::path targetOf(const Source &source) {
  for (fs::path folder = source.object; folder.has_relative_path(); folder = folder.parent_path())
    if (folder.extension() == ".dir")
      return folder;
  return source.path;
}

class Builder {
public:
  Builder(Subject &subject, const fs::path &folder, unsigned jobs)
      : subject_(subject), folder_(folder), jobs_(jobs), cache_(folder) {}

  Generator build() {
    std::vector<Object> objects = compile(subject_.sources);
    if (objects.empty())
      throw InputError("no source compiles:\n" + shownPath(subject_.leftOut.front().path) + ": " +
                       subject_.leftOut.front().reason);
    if (subject_.isProject) {
      leaveOutClashes(objects);
      addSpares(objects);
      const std::vector<std::string> libraries = chooseLibraries(subject_.spareLibraries, table_);
      subject_.link.insert(subject_.link.end(), libraries.begin(), libraries.end());
    }

    const fs::path program = folder_ / "generator";
    os::Command link = {.arguments = {cxxCompiler(), "-o", program},
                        .environment = {{"TMPDIR", folder_}},
                        .output = os::Output::Merge};
    for (const Object &object : objects)
      link.arguments.push_back(object.path);
    for (const std::vector<std::string> &flags : {runtimeLinkFlags(), subject_.link})
      link.arguments.insert(link.arguments.end(), flags.begin(), flags.end());
    if (const os::ProcessResult result = project::run(link); !result.succeeded())
      throw InputError("the files do not link:\n" + diagnosticsOf(result));
    return {program, compilations_, cache_.hits()};
  }

private:
  std::vector<Object> compile(const std::vector<Source> &sources) {
    std::vector<Object> objects;
    std::vector<os::Command> commands;
    for (const Source &source : sources) {
      const std::string path = folder_ / (std::to_string(compilations_++) + ".o");
      objects.push_back({source, path, {}});
      // With debug information asked for, the cache tells apart the folders that relative paths start from.
      commands.push_back(cache_.instrumented(source.compilation(
          {"-fpass-plugin=" + pluginPath().string(), "-O2", "-gline-tables-only", "-MD", "-c", "-o", path})));
    }
    const std::vector<os::ProcessResult> results = runAll(commands, jobs_);
    std::vector<Object> compiled;
    for (std::size_t index = 0; index < results.size(); ++index) {
      Object &object = objects[index];
      if (!results[index].succeeded()) {
        leaveOut(object.source, "does not compile",
                 object.source.isNamed ? "\n" + diagnosticsOf(results[index])
                                       : " " + firstErrorOf(results[index]));
        continue;
      }
      if (subject_.isProject)
        object.symbols = readSymbols(object.path).value_or(Symbols());
      compiled.push_back(std::move(object));
    }
    return compiled;
  }

  void leaveOut(const Source &source, const std::string &what, const std::string &detail) {
    if (source.isNamed)
      throw InputError(shownPath(source.path) + " " + what + ":" + detail);
    subject_.leftOut.push_back({source.path, "it " + what + ":" + detail});
  }

  /// Two programs of a project may define one name. The libraries stay, and of the programs the first.
  void leaveOutClashes(std::vector<Object> &objects) {
    std::set<fs::path> programs;
    for (const Object &object : objects)
      if (object.symbols.hasMain)
        programs.insert(targetOf(object.source));
    std::map<std::pair<bool, fs::path>, std::vector<const Object *>> groups;
    for (const Object &object : objects) {
      const bool isProgram = programs.contains(targetOf(object.source));
      groups[{isProgram, isProgram ? targetOf(object.source) : object.source.path}].push_back(&object);
    }

    std::set<fs::path> clashing;
    for (const std::vector<const Object *> &group : groups | std::views::values) {
      std::string clash;
      for (const Object *object : group)
        clash = clash.empty() ? table_.findClash(object->symbols) : clash;
      for (const Object *object : group) {
        if (clash.empty()) {
          table_.add(object->symbols, shownPath(object->source.path));
          continue;
        }
        leaveOut(object->source, "cannot be linked with the rest", " " + clash + ". Test it on its own");
        clashing.insert(object->path);
      }
    }
    std::erase_if(objects, [&](const Object &object) { return clashing.contains(object.path); });
  }

  /// The project's own objects say what each spare defines. One that has none is compiled to find out.
  std::vector<Object> listSpares() {
    std::vector<Object> spares;
    std::vector<Source> unbuilt;
    for (const Source &source : subject_.spares)
      if (std::optional<Symbols> symbols = readSymbols(source.object))
        spares.push_back({source, {}, std::move(*symbols)});
      else
        unbuilt.push_back(source);
    // Most are not needed, so that one does not compile is no news.
    const std::size_t told = subject_.leftOut.size();
    std::ranges::move(compile(unbuilt), std::back_inserter(spares));
    subject_.leftOut.resize(told);
    std::erase_if(spares, [](const Object &spare) { return spare.symbols.hasMain; });
    return spares;
  }

  void addSpares(std::vector<Object> &objects) {
    std::vector<Object> spares = table_.isComplete() ? std::vector<Object>() : listSpares();
    for (std::size_t before = 0; std::exchange(before, spares.size()) != spares.size();) {
      SymbolTable expected = table_;
      std::vector<Object> chosen;
      std::vector<Source> uncompiled;
      std::erase_if(spares, [&](const Object &spare) {
        if (!expected.needs(spare.symbols) || !expected.findClash(spare.symbols).empty())
          return false;
        expected.add(spare.symbols, "");
        if (spare.path.empty())
          uncompiled.push_back(spare.source);
        else
          chosen.push_back(spare);
        return true;
      });
      std::ranges::move(compile(uncompiled), std::back_inserter(chosen));
      for (Object &object : chosen) {
        table_.add(object.symbols, shownPath(object.source.path));
        subject_.excluded.push_back(object.source.path);
        objects.push_back(std::move(object));
      }
    }
  }

  Subject &subject_;
  const fs::path &folder_;
  unsigned jobs_;
  Cache cache_;
  SymbolTable table_;
  std::size_t compilations_ = 0;
};

} // namespace

Generator buildGenerator(Subject &subject, const fs::path &folder, unsigned jobs) {
  return Builder(subject, folder, jobs).build();
}

} // namespace allele::project
