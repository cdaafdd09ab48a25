// How a command ends early. Any other exception is a defect of Allele's.
#pragma once

#include <stdexcept>
#include <string>

namespace allele::project {

/// The user's files, flags or machine are at fault. The message names the cause.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline InputError missingTool(const std::string &name, const std::string &package) {
  return InputError(name + " was not found; install it (on Debian, the package " + package + ")");
}

/// The user has asked Allele to stop.
struct Interrupted : std::exception {
  explicit Interrupted(int signal) : signal(signal) {}

  int signal;
};

} // namespace allele::project
