// The text of a coverage region, as a reader would want it in a comment.
#pragma once

#include "passes/analysis/Mapping.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <array>

namespace allele::analysis {

class SourceText {
public:
  /// Inside a macro, its arguments stand in place of its parameters.
  /// Valid UTF-8 on one line, shortened past 100 bytes. Empty if the file cannot be read.
  std::string of(const Mapping &mapping, const Region &region);
  bool hasWord(const std::string &path, llvm::StringRef word);

private:
  struct File {
    std::string bytes;
    std::vector<std::size_t> lineStarts;
  };
  const File &load(const std::string &path);
  /// The region's text, with its whole file on either side.
  std::array<llvm::StringRef, 3> around(const Mapping &mapping, const Region &region);

  llvm::StringMap<File> files_;
  llvm::StringMap<llvm::StringSet<>> words_; // by file
};

} // namespace allele::analysis
