#include "driver/project/Installation.h"

#include "driver/project/Errors.h"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace allele::project {
namespace {

namespace fs = std::filesystem;

fs::path ownPart(const std::string &name) {
  fs::path path = fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/allele" / name;
  if (!fs::exists(path))
    throw InputError(path.string() + " is missing; build or install Allele again");
  return path;
}

bool isProgram(const fs::path &path) {
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

} // namespace

fs::path pluginPath() {
  return ownPart("allele-plugin.so");
}

fs::path rankerPath() {
  return ownPart("allele-rank");
}

std::vector<std::string> runtimeLinkFlags() {
  const fs::path runtime = ownPart("allele-runtime.o");
  return {runtime, "-lstdc++", "-lm",
          // What the subject leaves undefined gets the address zero, which its callers check.
          "-no-pie", "-Wl,--unresolved-symbols=ignore-all,-z,nodynamic-undefined-weak",
          // The program reads its own RUNPATH to find the ranker.
          "-Wl,-rpath," + runtime.parent_path().string()};
}

std::vector<std::string> tracingFlags() {
  return {"-fpass-plugin=" + pluginPath().string(), "-fplugin-arg-allele-trace"};
}

fs::path tracerPath() {
  return ownPart("allele-trace.o");
}

fs::path llvmTool(const std::string &name, const std::string &package) {
  fs::path path = fs::path(ALLELE_LLVM_ROOT) / "bin" / name;
  if (!isProgram(path))
    throw missingTool(path, package);
  return path;
}

fs::path toolInPath(const std::string &name, const std::string &package) {
  const char *list = std::getenv("PATH");
  std::istringstream folders(list ? list : "");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (const fs::path path = fs::path(folder) / name; isProgram(path))
      return fs::absolute(path);
  throw missingTool(name, package);
}

fs::path cCompiler() {
  return llvmTool("clang", "clang-22");
}

fs::path cxxCompiler() {
  return llvmTool("clang++", "clang-22");
}

} // namespace allele::project
