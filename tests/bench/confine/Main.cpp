// Usage: bench_confine FOLDER SECONDS PROGRAM [ARGUMENT...]
// Runs a plain build of a subject in Allele's sandbox. It starts in FOLDER, and can write nowhere else.
#include "runtime/os/Process.h"

int main(int count, char **words) {
  if (count < 4)
    return 2;
  return allele::os::run({.arguments = {words + 3, words + count},
                          .folder = words[1],
                          .environment = {{"TMPDIR", words[1]}, {"TEST_TMPDIR", words[1]}},
                          .output = allele::os::Output::Inherit,
                          .timeLimit = std::chrono::seconds(std::stoi(words[2])),
                          .sandbox = std::vector<std::filesystem::path>{words[1]}})
      .status;
}
