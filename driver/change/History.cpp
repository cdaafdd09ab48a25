#include "driver/change/History.h"

#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "driver/project/Patterns.h"
#include "driver/project/Subject.h"
#include "runtime/model/Linker.h"
#include "runtime/os/Files.h"

#include <sstream>

namespace allele::change {

namespace fs = std::filesystem;
using project::InputError;

bool isCode(const fs::path &path) {
  return project::languageOf(path) ||
         project::matches(path.extension(), {".inc", ".inl", ".def", ".ipp", ".tpp", ".tcc"});
}

History::History(const std::string &revision) {
  const auto lineOf = [&](std::vector<std::string> words, const std::string &otherwise) {
    const std::optional<std::string> output = git(std::move(words));
    if (!output)
      throw InputError(otherwise);
    return output->substr(0, output->size() - 1);
  };
  top_ = fs::canonical(
      lineOf({"rev-parse", "--show-toplevel"}, "--since needs a git repository, and this folder is in none"));
  commit_ = lineOf({"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"},
                   "--since: the repository has no revision '" + revision + "'");
  changed_ =
      listed({"diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=untracked", commit_, "--"});
  untracked_ = listed({"ls-files", "-z", "--others", "--exclude-standard"});
}

std::optional<std::string> History::git(std::vector<std::string> words) const {
  words.insert(words.begin(),
               {project::toolInPath("git", "git"), "--no-optional-locks", "--literal-pathspecs"});
  os::ProcessResult result = project::run({.arguments = std::move(words), .folder = top_});
  return result.succeeded() ? std::optional(std::move(result.output)) : std::nullopt;
}

std::set<fs::path> History::listed(std::vector<std::string> words) const {
  const std::optional<std::string> output = git(std::move(words));
  if (!output)
    throw InputError("git cannot list the changes in " + top_.string());
  std::set<fs::path> paths;
  std::istringstream names(*output);
  for (std::string name; std::getline(names, name, '\0');)
    paths.insert(top_ / name);
  return paths;
}

std::optional<std::string> History::textAt(const std::string &commit, const fs::path &path) const {
  return git({"cat-file", "blob", commit + ':' + path.lexically_relative(top_).string()});
}

Overlay History::codeThen(const fs::path &spared) const {
  Overlay overlay;
  for (const fs::path &path : untracked_)
    if (isCode(path) && !model::liesIn(path, spared))
      overlay[path] = std::nullopt;
  for (const fs::path &path : changed_)
    if (isCode(path))
      overlay[path] = textAt(commit_, path);
  return overlay;
}

std::optional<std::string> History::findText(const fs::path &path, const std::string &digest) const {
  std::istringstream commits(git({"rev-list", "--max-count=200", commit_, "HEAD", "--", path}).value_or(""));
  for (std::string commit; commits >> commit;)
    if (std::optional<std::string> text = textAt(commit, path);
        text && os::digestOf(os::asText(*text)) == digest)
      return text;
  return std::nullopt;
}

} // namespace allele::change
