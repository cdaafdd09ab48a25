#include "driver/project/Libraries.h"

#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "driver/project/Patterns.h"

#include <ranges>

namespace allele::project {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Every program is linked with these.
const Patterns kImplied = {"-l[cm]", "-lpthread", "-ldl", "-lrt", "-lgcc*", "-lstdc++", "*/lib[cm].so"};

struct Library {
  fs::path file;
  Words flags;
  std::optional<Symbols> symbols;
};

Library libraryAt(const fs::path &file) {
  Library library{file, {file}, std::nullopt};
  if (matches(file, {"*.so", "*.so.*"}) && !matches(file, {"/usr/lib/*", "/lib/*"}))
    library.flags.push_back("-Wl,-rpath," + file.parent_path().string());
  return library;
}

/// As the linker seeks it: in the folders given, and then in the system's.
Library libraryNamed(const std::string &flag, const std::vector<fs::path> &folders) {
  const std::array names = {"lib" + flag.substr(2) + ".so", "lib" + flag.substr(2) + ".a"};
  for (const fs::path &folder : folders)
    for (const std::string &name : names)
      if (fs::exists(folder / name))
        return libraryAt(folder / name);
  for (const std::string &name : names)
    if (const std::string found =
            project::run({.arguments = {cCompiler(), "-print-file-name=" + name}}).output;
        found.starts_with('/'))
      return {found.substr(0, found.find('\n')), {flag}, std::nullopt};
  return {};
}

std::vector<Library> findLibraries(const Words &offered) {
  std::vector<fs::path> folders;
  for (const std::string &flag : offered)
    if (flag.starts_with("-L"))
      folders.emplace_back(flag.substr(2));
  std::vector<Library> libraries;
  std::set<std::string> seen;
  for (const std::string &flag : offered) {
    if (!matches(flag, {"-l*", "/*"}) || matches(flag, kImplied) || !seen.insert(flag).second)
      continue;
    Library library = flag.starts_with('/') ? libraryAt(flag) : libraryNamed(flag, folders);
    library.symbols = readSymbols(library.file);
    if (fs::exists(library.file) && !(library.symbols && library.symbols->hasMain))
      libraries.push_back(std::move(library));
  }
  return libraries;
}

} // namespace

Words chooseLibraries(const Words &offered, SymbolTable &table) {
  std::vector<Library> libraries = table.isComplete() ? std::vector<Library>() : findLibraries(offered);
  Words flags;
  for (std::size_t before = 0; std::exchange(before, libraries.size()) != libraries.size();)
    std::erase_if(libraries, [&](const Library &library) {
      if (!library.symbols || !table.needs(*library.symbols) ||
          (library.file.extension() == ".o" && !table.findClash(*library.symbols).empty()))
        return false;
      table.add(*library.symbols, library.file);
      flags.insert(flags.end(), library.flags.begin(), library.flags.end());
      return true;
    });
  // A system's library may be a linker script, which does not say what it defines.
  for (const Library &library : libraries)
    if (!table.isComplete() && !library.symbols && library.file.extension() == ".so")
      flags.insert(flags.end(), library.flags.begin(), library.flags.end());
  return flags;
}

} // namespace allele::project
