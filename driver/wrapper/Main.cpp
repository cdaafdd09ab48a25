// allele-cc and allele-c++: note the command for `allele gen -p`, and then become the usual compiler. The
// build gives just what it would without them, so its own helper programs and checks work.
#include "driver/project/CommandLog.h"
#include "runtime/os/Descriptor.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <iostream>
#include <unistd.h>

int main(int argc, char **argv) try {
  const bool isCxx = std::string_view(argv[0]).ends_with("++");
  const char *chosen = std::getenv(isCxx ? "ALLELE_CXX" : "ALLELE_CC");
  std::string compiler = isCxx ? "c++" : "cc";

  std::vector<std::string> arguments(argv, argv + argc);
  arguments[0] = compiler;
  const nlohmann::json entry = {
      {"directory", std::filesystem::current_path()}, {"file", "-"}, {"arguments", arguments}};
  // One write to the end of a file is atomic, so parallel jobs cannot mix their lines.
  const allele::os::Descriptor log(
      open(allele::project::kCommandLog, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!log.isOpen() ||
      !log.writeAll(entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"))
    std::cerr << "allele: warning: cannot write " << allele::project::kCommandLog << ": "
              << std::strerror(errno) << '\n';

  compiler = chosen ? chosen : compiler;
  argv[0] = compiler.data();
  execvp(argv[0], argv);
  allele::os::throwSystemError("cannot run " + compiler);
} catch (const std::exception &error) {
  std::cerr << "allele: error: " << error.what() << '\n';
  return 127;
}
