#include "driver/verify/SuiteBuild.h"

#include "driver/project/Errors.h"
#include "driver/project/Installation.h"
#include "driver/project/Jobs.h"
#include "runtime/os/Files.h"

#include <iomanip>
#include <sstream>

namespace allele::verify {
namespace {

namespace fs = std::filesystem;

/// With the profile and the folder named, no object depends on where it is built, so the cache finds it
/// again.
constexpr auto kFlags = "-O0 -w -ferror-limit=0 -fprofile-instr-generate=/dev/null "
                        "-fcoverage-compilation-dir=/ -fcoverage-mapping -fcoverage-mcdc "
                        "-fsanitize=address,undefined -fno-sanitize-recover=all";
/// Optimising GoogleTest's macros takes long, and shows nothing.
constexpr auto kSpareTests = R"(file(GLOB spared api/*.cpp support/*)
set_source_files_properties(${spared} PROPERTIES COMPILE_FLAGS -O0)
)";
/// A program with a time limit is ended together with its children, which a build needs when it is
/// interrupted.
constexpr std::chrono::hours kToolTimeLimit{24};

fs::path cmake() {
  return project::toolInPath("cmake", "cmake");
}
fs::path ninja() {
  return project::toolInPath("ninja", "ninja-build");
}
fs::path gcc() {
  return project::toolInPath("gcc", "gcc");
}
fs::path gxx() {
  return project::toolInPath("g++", "g++");
}
fs::path llvmProfdata() {
  return project::llvmTool("llvm-profdata", "llvm-22");
}

std::string flagsFor(Purpose purpose) {
  if (purpose != Purpose::Trace)
    return purpose == Purpose::Verify       ? kFlags
           : purpose == Purpose::Gcc        ? "-O2 -w"
           : purpose == Purpose::CheckReads ? "-O0 -w -fsanitize=memory"
                                            : "";
  std::ostringstream flags("-O0 -w -fsanitize=address", std::ios::ate);
  for (const std::string &flag : project::tracingFlags())
    flags << ' ' << std::quoted(flag);
  return flags.str();
}

std::string outputOf(os::ProcessResult result, const std::string &action) {
  if (!result.succeeded())
    throw std::runtime_error("cannot " + action + " (" + result.describe() + "):\n" + result.errors);
  return std::move(result.output);
}

} // namespace

void SuiteBuild::checkTools() {
  for (const auto tool : {cmake, ninja, gcc, gxx, llvmProfdata})
    tool();
  const auto requireHeader = [&](const std::string &header, const std::string &what,
                                 const std::string &package) {
    const os::Command probe = {.arguments = {project::cxxCompiler(), "-E", "-x", "c++", "-"},
                               .input = "#if !__has_include(<" + header + ">)\n#error\n#endif\n"};
    if (!project::run(probe).succeeded())
      throw project::missingTool(what, package);
  };
  requireHeader("gtest/gtest.h", "GoogleTest", "libgtest-dev");
  requireHeader("sanitizer/asan_interface.h", "Clang's sanitizer runtime", "libclang-rt-22-dev");
}

SuiteBuild::SuiteBuild(BuildSettings settings) : settings_(std::move(settings)) {
  for (const fs::path &folder : {profiles_, scratch_})
    fs::create_directories(folder);
  const std::string flags = flagsFor(settings_.purpose);
  const std::string tracer =
      settings_.purpose == Purpose::Trace ? '"' + project::tracerPath().string() + '"' : "";
  const bool isGcc = settings_.purpose == Purpose::Gcc;
  const fs::path prelude = settings_.work / "prelude.cmake";
  os::writeFile(prelude, isGcc ? kSpareTests : "");
  // As a build type's flags, they do not slow down CMake's trials of the compilers.
  outputOf(runTool({cmake(), "-S", settings_.suite, "-B", binaries_, "-GNinja", "-DCMAKE_BUILD_TYPE=Verify",
                    "-DCMAKE_PROJECT_INCLUDE=" + prelude.string(),
                    "-DCMAKE_C_COMPILER=" + (isGcc ? gcc() : project::cCompiler()).string(),
                    "-DCMAKE_CXX_COMPILER=" + (isGcc ? gxx() : project::cxxCompiler()).string(),
                    "-DCMAKE_C_COMPILER_LAUNCHER=" + cache_.launcher().string(),
                    "-DCMAKE_CXX_COMPILER_LAUNCHER=" + cache_.launcher().string(),
                    "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_EXE_LINKER_FLAGS_VERIFY=" + tracer,
                    "-DCMAKE_C_FLAGS_VERIFY=" + flags, "-DCMAKE_CXX_FLAGS_VERIFY=" + flags},
                   os::Output::Capture),
           "configure the suite");
}

os::ProcessResult SuiteBuild::build(const std::vector<std::string> &targets) const {
  std::vector<std::string> words = {ninja(), "-C", binaries_, "-k0", "-j" + std::to_string(settings_.jobs)};
  words.insert(words.end(), targets.begin(), targets.end());
  return runTool(std::move(words), os::Output::Merge);
}

os::ProcessResult SuiteBuild::run(const std::string &program, std::vector<std::string> arguments,
                                  double seconds, Run kind) const {
  arguments.insert(arguments.begin(), binaries_ / program);
  os::emptyFolder(scratch_);
  // After the run in order, a test gets what earlier ones left in memory, as it would without the sanitizers.
  constexpr const char *kReusingMemory = "symbolize=0:quarantine_size_mb=0:thread_local_quarantine_size_kb=0:"
                                         "max_malloc_fill_size=0:detect_stack_use_after_return=0";
  // The user's own options for the sanitizers must not hide a finding. Symbols would only cost time.
  return project::run(
      {.arguments = std::move(arguments),
       .folder = scratch_,
       .environment = {{"TMPDIR", scratch_},
                       {"TEST_TMPDIR", scratch_},
                       {"LLVM_PROFILE_FILE", kind == Run::InOrder ? profiles_ / "%m.profraw" : "/dev/null"},
                       {"ASAN_OPTIONS", kind == Run::InOrder ? "symbolize=0" : kReusingMemory},
                       {"LSAN_OPTIONS", kind == Run::Shuffled ? "detect_leaks=0" : ""},
                       {"MSAN_OPTIONS", "symbolize=0"},
                       {"UBSAN_OPTIONS", "report_error_type=1"}},
       .output = os::Output::Merge,
       .timeLimit = std::chrono::duration<double>(seconds),
       .sandbox = settings_.isSandboxed ? std::optional(std::vector{scratch_, profiles_}) : std::nullopt});
}

std::map<fs::path, Coverage> SuiteBuild::measure(const std::vector<std::string> &programs) const {
  if (programs.empty())
    return {};
  const std::string merged = settings_.work / "merged.profdata";
  outputOf(runTool({llvmProfdata(), "merge", "-o", merged, profiles_}, os::Output::Capture),
           "merge the profiles");
  std::vector<std::string> paths;
  paths.reserve(programs.size());
  for (const std::string &program : programs)
    paths.push_back(binaries_ / program);
  return readCoverage(paths, merged);
}

void SuiteBuild::forgetCoverage() const {
  os::emptyFolder(profiles_);
}

os::ProcessResult SuiteBuild::runTool(std::vector<std::string> arguments, os::Output output) const {
  // Their messages are read, so they must be in English and have no colours.
  std::map<std::string, std::string> environment = cache_.environment();
  environment.insert({{"LC_ALL", "C"}, {"CLICOLOR_FORCE", "0"}});
  if (settings_.purpose == Purpose::Trace)
    environment["CCACHE_EXTRAFILES"] = project::pluginPath();
  return project::run({.arguments = std::move(arguments),
                       .folder = settings_.work,
                       .environment = environment,
                       .output = output,
                       .timeLimit = kToolTimeLimit});
}

} // namespace allele::verify
