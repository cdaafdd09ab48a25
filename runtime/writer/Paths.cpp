#include "runtime/writer/Paths.h"

#include <algorithm>
#include <stdexcept>

namespace allele::writer {
namespace {

namespace fs = std::filesystem;

/// The folders that `#include "..."` searches after the including file's own, in order.
std::vector<fs::path> searchPath(const Flags &flags) {
  std::vector<fs::path> folders;
  for (const std::string_view option : {"-iquote", "-I"})
    for (const Flag &flag : flags)
      if (flag.option == option)
        folders.emplace_back(flag.path);
  return folders;
}

} // namespace

// The compiler follows ".." from where a link leads, so the suite's own path must have no link in it.
Paths::Paths(const fs::path &out) : out_((fs::weakly_canonical(fs::absolute(out)) / "").parent_path()) {}

fs::path Paths::fromSuite(const std::string &path) const {
  const fs::path relative = fs::path(path).lexically_relative(out_);
  const auto ups = std::ranges::count(relative, fs::path(".."));
  const auto sharedFolders = std::ranges::distance(out_.relative_path()) - ups;
  return sharedFolders >= 2 || (sharedFolders == 1 && ups <= 1) ? relative : fs::path(path);
}

std::string Paths::includeLine(const std::string &path, const Flags &flags) const {
  std::string name = (".." / fromSuite(path)).string();
  const std::vector<fs::path> folders = searchPath(flags);
  for (auto folder = folders.begin(); folder != folders.end(); ++folder) {
    const fs::path below = fs::path(path).lexically_relative(*folder);
    const auto shadows = [&](const fs::path &earlier) {
      std::error_code unreadable;
      return fs::exists(earlier / below, unreadable);
    };
    if (!below.empty() && *below.begin() != ".." && std::none_of(folders.begin(), folder, shadows)) {
      name = below.string();
      break;
    }
  }
  if (name.find_first_of("\"\n") == std::string::npos)
    return "#include \"" + name + "\"\n";
  if (path.find_first_of(">\n") == std::string::npos)
    return "#include <" + path + ">\n";
  throw std::runtime_error("no #include can name " + path + ": rename it");
}

std::string plainStem(const std::string &path) {
  constexpr std::size_t kLongest = 80;
  std::string stem;
  for (const char c : fs::path(path).stem().string().substr(0, kLongest))
    if (isIdentifierCharacter(c))
      stem += c;
    else if (!stem.empty() && !stem.ends_with('_'))
      stem += '_';
  if (stem.ends_with('_'))
    stem.pop_back();
  return stem.empty() ? "subject" : stem;
}

std::string claimName(const std::string &stem, std::set<std::string> &taken) {
  std::string name = stem;
  for (int number = 2; !taken.insert(snakeCase({name})).second; ++number)
    name = stem + "_" + std::to_string(number);
  return name;
}

} // namespace allele::writer
