#include "passes/analysis/MutantDraft.h"

#include "runtime/model/Binary.h"

namespace allele::analysis {

void serialize(auto &archive, MutantDraft &draft) {
  archive(draft.file, draft.mutant, draft.change, draft.anchor.line, draft.anchor.column, draft.holder,
          draft.operand, draft.from, draft.to, draft.exits, draft.condition, draft.isAnd);
}

std::string encode(const std::vector<MutantDraft> &drafts) {
  return model::toBytes(drafts);
}

std::vector<MutantDraft> decodeDrafts(std::string_view bytes) {
  return model::fromBytes<std::vector<MutantDraft>>(bytes);
}

} // namespace allele::analysis
