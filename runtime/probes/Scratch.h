// The scratch folder, and which paths the subject may use.
#pragma once

#include "runtime/probes/Descriptors.h"

#include <filesystem>

namespace allele::probes {

void enterScratch(const std::filesystem::path &folder);
void resetScratch();

enum class PathAccess : std::uint8_t { Read, Write, CreateOrRemove };

/// Says what the path leads to, or ends the run if the subject may not do that with it. `folder` is the
/// process's descriptor that it is relative to.
Device admitPath(int folder, const char *path, PathAccess access);

} // namespace allele::probes
