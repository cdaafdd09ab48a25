#include "driver/project/Project.h"

#include "driver/project/Errors.h"
#include "driver/project/Patterns.h"
#include "runtime/model/Linker.h"

#include <ranges>
#include <set>

namespace allele::project {
namespace {

namespace fs = std::filesystem;
using model::liesIn;
using Words = std::vector<std::string>;

const Patterns kTestFolders = {"[Tt]est",    "[Tt]ests",    "testing", "testsuite", "unittest*", "*[-_]tests",
                               "[Ee]xample", "[Ee]xamples", "sample",  "samples",   "demo",      "demos",
                               "bench",      "benchmark*",  "*fuzz",   "fuzzing",   "fuzzer*",   "doc",
                               "docs",       "googletest*", "gtest*"};
const Patterns kTestStems = {"test",        "tests",          "test[-_]*",        "*[-_]test",
                             "*[-_]tests",  "*_unittest",     "*[a-z]Test",       "*[a-z]Tests",
                             "*[-_]fuzzer", "*[-_]benchmark", "CMakeC*CompilerId"};
const Patterns kForeignFolders = {"third[-_]party", "thirdparty", "3rd*party", "vendor", "vendored",
                                  "extern",         "external",   "deps",      "_deps",  "subprojects"};

/// The first folder on the way from `top` to `path` that has such a name; empty if none has.
fs::path findFolder(const fs::path &top, const fs::path &path, Patterns names) {
  fs::path folder = top;
  for (const fs::path &name : liesIn(path, top) ? path.lexically_relative(top) : fs::path()) {
    folder /= name;
    if (matches(name, names))
      return folder;
  }
  return {};
}

fs::path commonFolder(const fs::path &folder, const fs::path &path) {
  return liesIn(path, folder) ? folder : commonFolder(folder.parent_path(), path);
}

class Chooser {
public:
  Chooser(const BuildFolder &build, const Flags &extra) : build_(build), extra_(extra) {
    // Of a source's compilations, the first that is not for a test program.
    const auto isForTest = [&](const Compilation &compilation) {
      return matches(compilation.flags.output.lexically_relative(build.path), {"*[Tt]est*"});
    };
    for (const Compilation &compilation : build.compilations)
      if (const Compilation *&chosen = bySource_[fs::canonical(compilation.source)];
          !chosen || (isForTest(*chosen) && !isForTest(compilation)))
        chosen = &compilation;

    const auto sources = bySource_ | std::views::keys;
    const auto inside =
        std::ranges::count_if(sources, [&](const fs::path &path) { return liesIn(path, build.path); });
    isInSource_ = build.root ? *build.root == build.path : 2 * inside > std::ranges::ssize(sources);
    root_ = sources.front().parent_path();
    for (const fs::path &source : sources)
      root_ = commonFolder(root_, source);
    // A CMake project's folder may be a corner of the tree that holds its sources.
    if (build.root && std::ranges::any_of(sources, [&](const fs::path &path) {
          return liesIn(path, *build.root) && !liesIn(path, build.path) && !isTest(*build.root, path);
        }))
      root_ = *build.root;
  }

  Subject choose(const Words &files, const std::vector<fs::path> &excluded) {
    Subject subject{.link = extra_.link, .isProject = true, .spareLibraries = build_.libraries};
    for (const fs::path &path : excluded)
      excluded_.push_back(fs::canonical(path));
    for (const std::string &file : files.empty() ? Words{root_} : files)
      if (fs::is_directory(file))
        addFolder(fs::canonical(file), subject);
      else
        addFile(file, subject);
    if (subject.sources.empty())
      throw InputError("all that the build compiles there looks like tests, examples or other people's code; "
                       "name the files to test");
    for (const auto &[path, compilation] : bySource_)
      if (!taken_.contains(path) && !isTest(root_, path))
        subject.spares.push_back(sourceOf(*compilation));
    subject.excluded = findForeignFolders();
    return subject;
  }

private:
  Source sourceOf(const Compilation &compilation) const {
    Source source{.path = compilation.source,
                  .compiled = compilation.source,
                  .language = compilation.language,
                  .folder = compilation.folder,
                  .object = compilation.flags.output,
                  .isNamed = false};
    source.flags = flagsOf(compilation, source.language);
    return source;
  }

  Words flagsOf(const Compilation &compilation, Language language) const {
    Words flags = compilation.flags.of(language);
    // The compiler runs in the build's folder, and the user's paths start from their own.
    for (const fs::path &folder : extra_.includeFolders)
      flags.push_back("-I" + folder.string());
    flags.insert(flags.end(), extra_.of(language).begin(), extra_.of(language).end());
    return flags;
  }

  void addFolder(const fs::path &folder, Subject &subject) {
    for (const auto &[path, compilation] : bySource_) {
      const bool isGenerated = !isInSource_ && liesIn(path, build_.path) && !liesIn(folder, build_.path);
      const auto holds = [&](const fs::path &other) { return liesIn(path, other); };
      if (holds(folder) && !isGenerated && !isTest(folder, path) && std::ranges::none_of(excluded_, holds) &&
          !isForeign(folder, path) && taken_.insert(path).second)
        subject.sources.push_back(sourceOf(*compilation));
    }
  }

  /// A file that the build does not compile, as a header, has the flags of the nearest that it does.
  void addFile(const fs::path &file, Subject &subject) {
    Source source = sourceNamed(file, extra_);
    const fs::path path = fs::canonical(file);
    if (!taken_.insert(path).second)
      return;
    if (const auto own = bySource_.find(path); own != bySource_.end()) {
      subject.sources.emplace_back(sourceOf(*own->second)).isNamed = true;
      return;
    }
    const Compilation &nearest =
        *std::ranges::max_element(bySource_, {}, [&](const auto &entry) {
           return std::tuple(!isTest(root_, entry.first), entry.first.stem() == path.stem(),
                             commonFolder(path, entry.first).string().size());
         })->second;
    if (path.extension() == ".h" && !extra_.language)
      source.language = nearest.language;
    source.flags = flagsOf(nearest, source.language);
    source.folder = nearest.folder;
    subject.sources.push_back(std::move(source));
  }

  /// Those of other people's headers, which may hold code.
  std::vector<fs::path> findForeignFolders() const {
    std::set<fs::path> seen;
    for (const auto &[path, compilation] : bySource_) {
      seen.insert(path.parent_path());
      seen.insert(compilation->flags.includeFolders.begin(), compilation->flags.includeFolders.end());
    }
    std::set<fs::path> foreign;
    for (const fs::path &given : seen) {
      const fs::path folder = fs::weakly_canonical(given);
      foreign.insert(findFolder(root_, folder, kForeignFolders));
      foreign.insert(findFolder(build_.path, folder, kForeignFolders));
      // A project's headers may lie beside the folder of its sources.
      if (!liesIn(folder, build_.root.value_or(root_.parent_path())) && !liesIn(folder, root_) &&
          !liesIn(folder, build_.path))
        foreign.insert(folder);
    }
    std::erase_if(foreign, [&](const fs::path &folder) {
      return !fs::is_directory(folder) ||
             std::ranges::any_of(taken_, [&](const fs::path &source) { return liesIn(source, folder); });
    });
    return {foreign.begin(), foreign.end()};
  }

  const BuildFolder &build_;
  const Flags &extra_;
  std::map<fs::path, const Compilation *> bySource_;
  fs::path root_;
  bool isInSource_ = false;
  std::vector<fs::path> excluded_;
  std::set<fs::path> taken_;
};

} // namespace

bool isTest(const fs::path &top, const fs::path &source) {
  return !findFolder(top, source.parent_path(), kTestFolders).empty() || matches(source.stem(), kTestStems);
}

bool isForeign(const fs::path &top, const fs::path &source) {
  return !findFolder(top, source.parent_path(), kForeignFolders).empty();
}

Subject describeProject(const BuildFolder &build, const Words &files, const Words &flags,
                        const std::vector<fs::path> &excluded) {
  const Flags extra = readUserFlags(flags);
  return Chooser(build, extra).choose(files, excluded);
}

} // namespace allele::project
