#include "passes/analysis/MutantDraft.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace allele::analysis {

void serialize(auto &archive, MutantDraft &draft) {
  archive(draft.file, draft.mutant, draft.change, draft.anchor.line, draft.anchor.column, draft.holder,
          draft.operand, draft.from, draft.to, draft.exits, draft.condition, draft.isAnd);
}

std::string encode(const std::vector<MutantDraft> &drafts) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(drafts);
  return std::move(stream).str();
}

std::vector<MutantDraft> decodeDrafts(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  std::vector<MutantDraft> drafts;
  cereal::BinaryInputArchive{stream}(drafts);
  return drafts;
}

} // namespace allele::analysis
