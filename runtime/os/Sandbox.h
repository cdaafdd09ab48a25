// Confines the calling process and all its descendants, for good. See docs/sandbox.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace allele::os {

enum class SandboxProfile : std::uint8_t {
  Worker,  // may start threads and fork, but run no program
  Program, // may run programs, and do what the sanitizers need
};

/// Why this kernel cannot give the sandbox; nothing if it can. Changes nothing.
std::optional<std::string> whySandboxIsUnavailable();

/// From now on the process can write only beneath `writable`, which must exist, and to /dev/null. It cannot
/// open a connection, signal a stranger or use a privilege. It must have one thread. Descriptors that are
/// open stay usable. Throws std::runtime_error with the reason if the kernel refuses.
void enterSandbox(SandboxProfile profile, std::span<const std::filesystem::path> writable);

} // namespace allele::os
