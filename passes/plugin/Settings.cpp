#include "passes/plugin/Settings.h"

#include "passes/analysis/Symbols.h"

#include <clang/Basic/TargetOptions.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace allele::plugin {
namespace {

constexpr StringRef kAssertions = "_GLIBCXX_ASSERTIONS";

struct RedefinitionAllower : PPCallbacks {
  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    if (name.getIdentifierInfo()->getName() == kAssertions)
      const_cast<MacroInfo *>(directive->getMacroInfo())->setIsAllowRedefinitionsWithoutWarning(true);
  }
};

/// -Werror leaves a plugin's own warnings alone.
void warnOfIgnored(CompilerInstance &compiler, StringRef flag, StringRef reason) {
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  diagnostics.Report(diagnostics.getCustomDiagID(
      DiagnosticsEngine::Warning, "allele: ignoring %0, because %1; leave it out when compiling and linking"))
      << flag << reason;
}

void mapCoverage(CompilerInstance &compiler) {
  CodeGenOptions &options = compiler.getCodeGenOpts();
  if (options.hasProfileInstr() || options.hasSanitizeCoverage() || !options.CoverageNotesFile.empty() ||
      !options.CoverageDataFile.empty())
    warnOfIgnored(compiler, "the coverage or profile flag", "the plugin inserts its own counters");
  options.InstrProfileOutput.clear();
  options.CoverageNotesFile.clear();
  options.CoverageDataFile.clear();
  options.SanitizeCoverageType = options.SanitizeCoverageIndirectCalls = options.SanitizeCoverageTraceCmp = 0;
  options.SanitizeCoverageTraceLoads = options.SanitizeCoverageTraceStores = 0;
  options.SanitizeCoverageControlFlow = 0;

  options.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileClangInstr);
  options.CoverageMapping = options.MCDCCoverage = 1;
  options.CoveragePrefixMap.clear();
  options.CoverageCompilationDir.clear();
  // These warn of decisions that are too large for MC/DC, which the user did not ask for.
  compiler.getDiagnostics().setSeverityForGroup(diag::Flavor::WarningOrError, "pgo-coverage",
                                                diag::Severity::Ignored);
}

/// What the driver makes of -fsanitize=undefined, as traps.
void checkUndefinedBehaviour(CompilerInstance &compiler) {
  LangOptions &language = compiler.getLangOpts();
  CodeGenOptions &options = compiler.getCodeGenOpts();
  SanitizerMask checks = SanitizerKind::Undefined & ~SanitizerKind::Vptr;
  if (SanitizerSet others{language.Sanitize.Mask & ~checks}; !others.empty()) {
    SmallVector<StringRef> names;
    serializeSanitizerSet(others, names);
    warnOfIgnored(compiler, "-fsanitize=" + llvm::join(names, ","), "the plugin inserts its own checks");
  }
  if (language.isSignedOverflowDefined())
    checks &= ~SanitizerKind::SignedIntegerOverflow;
  if (language.PointerOverflowDefined)
    checks &= ~SanitizerKind::PointerOverflow;
  if (options.OptimizationLevel == 0)
    checks &= ~SanitizerKind::ObjectSize;
  language.Sanitize.Mask = options.SanitizeTrap.Mask = checks;
  options.SanitizeRecover.clear();
  options.SanitizeMergeHandlers.clear();
  options.setSanitizeDebugTrapReasons(CodeGenOptions::SanitizeDebugTrapReasonKind::None);
}

void keepFaultsVisible(CodeGenOptions &options) {
  options.SanitizeAddressUseAfterScope = 1; // lifetime markers, even at -O0
  options.setFiniteLoops(CodeGenOptions::FiniteLoopsKind::Never);
  options.DisableTailCalls = 1;
  options.setFramePointer(CodeGenOptions::FramePointerKind::All);
}

void locateInstructions(CodeGenOptions &options) {
  // Only its name says which field an address is of.
  options.DiscardValueNames = 0;
  // A mutant is found by its operator's column.
  options.DebugColumnInfo = 1;
  if (options.getDebugInfo() < llvm::codegenoptions::DebugLineTablesOnly)
    options.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  if (options.DwarfVersion == 0)
    options.DwarfVersion = 5;
  options.DebugPrefixMap.clear();
  options.DebugCompilationDir = analysis::absolutePath(".");
}

void adjustMacros(CompilerInstance &compiler) {
  PreprocessorOptions &options = compiler.getPreprocessorOpts();
  // The fortified functions would go round the interceptors.
  options.addMacroUndef("_FORTIFY_SOURCE");
  // Headers would otherwise swap in macros that have branches of their own, as glibc does for tolower, and
  // the goals would depend on the level. If the source itself asks for fortification, glibc then has a
  // #warning.
  options.addMacroUndef("__OPTIMIZE__");
  compiler.getDiagnostics().setDiagnosticGroupWarningAsError("#warnings", false);
  if (compiler.getLangOpts().CPlusPlus) {
    options.addMacroUndef(kAssertions);
    options.addMacroDef(kAssertions);
  }
}

} // namespace

void applySettings(CompilerInstance &compiler, bool isTracing) {
  mapCoverage(compiler);
  locateInstructions(compiler.getCodeGenOpts());
  // Otherwise `a * b + c` would be one instruction. The default processor cannot fuse them, so there
  // that changes nothing.
  if (compiler.getLangOpts().getDefaultFPContractMode() == LangOptions::FPM_On &&
      compiler.getTargetOpts().CPU == "x86-64" && compiler.getTargetOpts().FeaturesAsWritten.empty())
    compiler.getLangOpts().setDefaultFPContractMode(LangOptions::FPM_Off);
  if (isTracing)
    return;
  checkUndefinedBehaviour(compiler);
  keepFaultsVisible(compiler.getCodeGenOpts());
  adjustMacros(compiler);
}

void allowRedefinitions(CompilerInstance &compiler) {
  if (compiler.hasPreprocessor())
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<RedefinitionAllower>());
}

} // namespace allele::plugin
