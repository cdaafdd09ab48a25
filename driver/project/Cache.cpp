#include "driver/project/Cache.h"

#include "driver/project/Installation.h"
#include "runtime/os/Files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace allele::project {
namespace {

namespace fs = std::filesystem;

/// A user with no home, as in some containers, has a cache for this run only.
fs::path cacheFolder(const fs::path &work) {
  llvm::SmallString<128> home;
  std::error_code error;
  const fs::path folder =
      fs::path(llvm::sys::path::cache_directory(home) ? home.c_str() : work) / "allele/objects";
  fs::create_directories(folder, error);
  return access(folder.c_str(), W_OK) == 0 ? fs::absolute(folder) : work / "objects";
}

} // namespace

Cache::Cache(const fs::path &work)
    : launcher_(toolInPath("ccache", "ccache")), log_(work / "cache.log"),
      pluginSettings_(work / "plugin.txt"),
      environment_{{"TMPDIR", work},
                   {"CCACHE_CONFIGPATH", "/dev/null"},
                   {"CCACHE_DIR", cacheFolder(work)},
                   {"CCACHE_TEMPDIR", work},
                   {"CCACHE_MAXSIZE", "2G"},
                   // Objects hold absolute paths.
                   {"CCACHE_BASEDIR", ""},
                   // The compiler then runs once, not once more to preprocess.
                   {"CCACHE_DEPEND", "1"},
                   // A suite is compiled within a second of being written. Without the last two, ccache gives
                   // up on a source if a header that it includes has a precompiled copy beside it.
                   {"CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime,pch_defines,time_macros"}} {
  std::string settings;
  for (char **variable = environ; *variable; ++variable)
    if (std::string_view(*variable).starts_with("ALLELE_"))
      settings.append(*variable).append("\n");
  os::writeFile(pluginSettings_, settings);
}

os::Command Cache::instrumented(os::Command compilation) const {
  compilation.arguments.insert(compilation.arguments.begin(), launcher_);
  compilation.environment.insert(environment_.begin(), environment_.end());
  compilation.environment["CCACHE_EXTRAFILES"] = pluginPath().string() + ":" + pluginSettings_.string();
  compilation.environment["CCACHE_STATSLOG"] = log_;
  return compilation;
}

std::size_t Cache::hits() const {
  return fs::exists(log_) ? llvm::StringRef(os::readFile(log_)).count("\ndirect_cache_hit\n") : 0;
}

} // namespace allele::project
