#include "driver/solve/Paths.h"

#include <map>

using namespace llvm;

namespace allele::solve {
namespace {

constexpr std::size_t kMostMembers = 64;
/// Past this, a path's whole condition is quicker to have than the part below another.
constexpr std::uint32_t kLongestPart = 32;

/// Puts their parent in place of the ways of each fork that has all of them there.
bool closeForks(std::vector<const Path *> &paths) {
  std::map<std::uint32_t, std::uint32_t> present;
  for (const Path *path : paths)
    ++present[path->fork];
  std::vector<const Path *> closed;
  for (const Path *path : paths)
    if (present[path->fork] != path->ways)
      closed.push_back(path);
    else if (!is_contained(closed, path->parent))
      closed.push_back(path->parent);
  return std::exchange(paths, closed).size() != closed.size();
}

bool openUnions(std::vector<const Path *> &paths) {
  std::vector<const Path *> opened;
  for (const Path *path : paths)
    append_range(opened, path->members.empty() ? ArrayRef(path) : ArrayRef(path->members));
  if (opened.size() == paths.size() || opened.size() > kMostMembers)
    return false;
  paths = std::move(opened);
  return true;
}

} // namespace

SmallVector<const Path *, 2> Paths::fork(const Path *path, ArrayRef<Term> conditions, std::uint32_t line) {
  const auto ways =
      static_cast<std::uint32_t>(conditions.size() - count_if(conditions, std::mem_fn(&Term::isFalse)));
  ++forks_;
  SmallVector<const Path *, 2> paths;
  for (const Term &condition : conditions)
    paths.push_back(condition.isFalse() ? nullptr
                    : ways == 1         ? path
                                        : &paths_.emplace_back(Path{.parent = path,
                                                                    .condition = condition,
                                                                    .depth = path->depth + 1,
                                                                    .line = line,
                                                                    .fork = forks_,
                                                                    .ways = ways}));
  return paths;
}

const Path *Paths::join(std::vector<const Path *> paths) {
  while (paths.size() > 1 && (closeForks(paths) || openUnions(paths))) {
  }
  if (paths.size() == 1)
    return paths.front();
  const Path *common = paths.front();
  for (const Path *path : paths)
    common = commonPart(common, path);
  Term any = Term::truth(false);
  for (const Path *path : paths)
    any = terms_.either(any, given(path, common));
  const std::uint32_t line = paths.front()->line;
  return &paths_.emplace_back(Path{.parent = common,
                                   .condition = any,
                                   .depth = common->depth + 1,
                                   .line = line,
                                   .fork = ++forks_,
                                   .members = std::move(paths)});
}

const Path *Paths::commonPart(const Path *first, const Path *second) {
  while (first != second) {
    const Path *&deeper = first->depth > second->depth ? first : second;
    deeper = deeper->parent;
  }
  return first;
}

Term Paths::given(const Path *path, const Path *known) {
  const Path *common = path;
  while (common != known) {
    if (common->fork == known->fork)
      return Term::truth(false);
    const Path *&deeper = common->depth > known->depth ? common : known;
    deeper = deeper->parent;
  }
  if (path->depth - common->depth > kLongestPart)
    return wholeOf(path);
  Term all = Term::truth(true);
  for (; path != common; path = path->parent)
    all = terms_.both(path->condition, all);
  return all;
}

const Term &Paths::wholeOf(const Path *path) {
  std::vector<const Path *> unknown;
  for (const Path *part = path; part && !part->whole; part = part->parent)
    unknown.push_back(part);
  for (const Path *part : reverse(unknown))
    part->whole = part->parent ? terms_.both(*part->parent->whole, part->condition) : part->condition;
  return *path->whole;
}

} // namespace allele::solve
