#include "driver/check/Finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace allele::check {
namespace {

using model::FailureClass;

struct Pattern {
  FailureClass group;
  AlleleCheck check;
  const char *words; // in the rule or the message
  std::array<unsigned, 10> weaknesses;
};

/// The first that fits decides. Tools word their findings much alike, so this knows few of their rules by
/// name.
constexpr Pattern kFaults[] = {
    {FailureClass::Leak,
     AlleleCheckOther,
     "leak of memory|memory.?leak|memleak|malloc-leak|DeleteLeaks",
     {401}},
    {FailureClass::Lifetime,
     AlleleCheckOther,
     "after.?(it is )?(free|release|delet)|double.?(free|delete)|(free|release|delete) (already "
     ")?released|deallocuse|"
     "dangling|InnerPointer|StackAddressEscape|Mismatched|not memory allocated|is offset by",
     {415, 416, 562, 590, 762, 825}},
    {FailureClass::Uninitialised,
     AlleleCheckOther,
     "uninit|garbage|undefined value|value is undefined",
     {457, 824, 908}},
    {FailureClass::Null,
     AlleleCheckOther,
     "null.?(pointer|deref|arg)|pointer is null|NonNullParam",
     {476, 690}},
    {FailureClass::Arithmetic, AlleleCheckDivision, "divi[a-z]*.?(by.?)?zero|zerodiv|TaintedDiv", {369}},
    {FailureClass::Arithmetic, AlleleCheckShift, "BitwiseShift|shift.?(count|too|negative|by)", {1335}},
    {FailureClass::Arithmetic, AlleleCheckSignedOverflow, "(integer|signed).?overflow", {190, 191}},
    {FailureClass::Bounds,
     AlleleCheckOther,
     "out.?of.?bound|ArrayBound|buffer.?over|overflows the dest|ReturnPtrRange",
     {119, 120, 121, 122, 124, 125, 126, 127, 787, 788}},
};

constexpr const char *kSecurity =
    "^(alpha\\.)?security\\.|taint|insecure|unsafe-functions|not-null-terminated|command-processor|"
    "^cert-(env|msc3|msc5|pos|sig)|random-generator|raw-memory-call|unchecked-string-to-number";
constexpr const char *kUnboundedCopies = "strcpy|strcat|sprintf|gets|scanf";
constexpr std::array<unsigned, 12> kSecurityWeaknesses = {20,  22,  78,  89,  134, 242,
                                                          327, 330, 338, 367, 377, 676};
constexpr const char *kCodingRules =
    "^(cert|cppcoreguidelines|google|hicpp|llvm|misra|autosar|modernize|portability|"
    "readability)|no-recursion|macro-parentheses|missing-default";
/// These judge by the text alone, whatever they call a finding.
constexpr const char *kPatternMatchers = "^(bugprone|cert|cppcoreguidelines|google|hicpp|llvm|misc|modernize|"
                                         "performance|portability|readability)-|^deadcode\\.|insecureAPI";

bool matches(const char *pattern, const std::string &text) {
  return llvm::Regex(pattern, llvm::Regex::IgnoreCase).match(text);
}

bool hasAny(const Finding &finding, llvm::ArrayRef<unsigned> weaknesses) {
  return llvm::any_of(finding.weaknesses,
                      [&](unsigned number) { return number != 0 && is_contained(weaknesses, number); });
}

/// What is quoted is the user's own, and may be called anything.
std::string withoutNames(std::string message) {
  const llvm::Regex quoted("'[^']*'");
  while (quoted.match(message))
    message = quoted.sub("", message);
  return message;
}

const Pattern *faultOf(const Finding &finding) {
  if (matches(kPatternMatchers, finding.rule))
    return nullptr;
  const std::string words = finding.rule + ' ' + withoutNames(finding.report.message);
  for (const bool isByWeakness : {true, false})
    for (const Pattern &pattern : kFaults)
      if (isByWeakness ? hasAny(finding, pattern.weaknesses) : matches(pattern.words, words))
        return &pattern;
  return nullptr;
}

} // namespace

Category categoryOf(const Finding &finding) {
  if (faultOf(finding))
    return matches("taint", finding.rule + finding.report.message) ? Category::Security : Category::Fault;
  if (matches(kSecurity, finding.rule) || hasAny(finding, kSecurityWeaknesses))
    return Category::Security;
  return matches(kCodingRules, finding.rule) ? Category::Rule : Category::Questionable;
}

std::optional<model::Suspicion> suspicionOf(const Finding &finding) {
  if (categoryOf(finding) > Category::Security)
    return std::nullopt;
  model::Suspicion suspicion{.place = finding.report.place};
  if (const Pattern *fault = faultOf(finding)) {
    suspicion.group = fault->group;
    suspicion.check = fault->check;
  } else if (matches(kUnboundedCopies, finding.rule + finding.report.message)) {
    suspicion.group = FailureClass::Bounds;
  }
  const llvm::Regex assumption("([A-Za-z_0-9]+)('|\u2019) is (equal to )?null", llvm::Regex::IgnoreCase);
  for (const Step &step : finding.path) {
    suspicion.path.push_back(step.place);
    if (llvm::SmallVector<llvm::StringRef> parts; assumption.match(step.message, &parts))
      suspicion.nullable.push_back(parts[1].str());
    if (suspicion.group == FailureClass::Leak && matches("allocated( here)?$", step.message))
      suspicion.place = step.place;
  }
  return suspicion;
}

} // namespace allele::check
