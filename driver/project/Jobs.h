// Runs other programs so that a request to stop unwinds the stack, which removes temporary folders.
#pragma once

#include "runtime/os/Process.h"

#include <vector>

namespace allele::project {

/// From now on SIGINT, SIGTERM and SIGHUP make the functions below end their programs and throw Interrupted.
void catchStopSignals();

/// At most `jobs` at a time. The results are in the order of the commands.
std::vector<os::ProcessResult> runAll(const std::vector<os::Command> &commands, unsigned jobs);
os::ProcessResult run(const os::Command &command);
/// For a program that takes SIGINT as the request to finish early: the first one is left to it.
os::ProcessResult runFinishing(const os::Command &command);

} // namespace allele::project
