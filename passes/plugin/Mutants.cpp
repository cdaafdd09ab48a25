#include "passes/plugin/Mutants.h"

#include "passes/analysis/Symbols.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <set>

using namespace clang;

namespace allele::plugin {
namespace {

using analysis::Change;
using analysis::Holder;
using analysis::MutantDraft;
using model::MutantKind;

/// The pass has the same pairs, as instructions.
constexpr std::pair<BinaryOperatorKind, BinaryOperatorKind> kPartners[] = {
    {BO_LT, BO_LE},   {BO_LE, BO_LT},    {BO_GT, BO_GE},   {BO_GE, BO_GT},   {BO_EQ, BO_NE},
    {BO_NE, BO_EQ},   {BO_Add, BO_Sub},  {BO_Sub, BO_Add}, {BO_Mul, BO_Div}, {BO_Div, BO_Mul},
    {BO_Rem, BO_Div}, {BO_And, BO_Or},   {BO_Or, BO_And},  {BO_Xor, BO_Or},  {BO_Shl, BO_Shr},
    {BO_Shr, BO_Shl}, {BO_LAnd, BO_LOr}, {BO_LOr, BO_LAnd}};

const BinaryOperator *asLogical(const Expr &expression) {
  const auto *operation = dyn_cast<BinaryOperator>(expression.IgnoreParenImpCasts());
  return operation && operation->isLogicalOp() ? operation : nullptr;
}

/// Its destructor or the end of its life would be on a path of its own.
bool hasTemporary(const Stmt &statement) {
  return isa<MaterializeTemporaryExpr, CXXBindTemporaryExpr, CompoundLiteralExpr, StmtExpr>(statement) ||
         any_of(statement.children(), [](const Stmt *child) { return child && hasTemporary(*child); });
}

/// What an assignment gives a value to, if that is a member.
const MemberExpr *memberAssignedBy(const Stmt &statement) {
  if (const auto *store = dyn_cast<BinaryOperator>(&statement); store && store->getOpcode() == BO_Assign)
    return dyn_cast<MemberExpr>(store->getLHS()->IgnoreParens());
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement);
  return call && call->getOperator() == OO_Equal ? dyn_cast<MemberExpr>(call->getArg(0)->IgnoreParens())
                                                 : nullptr;
}

/// The private fields that a class's own code reads. All may be read if some of that code is elsewhere.
class FieldReads : DynamicRecursiveASTVisitor {
public:
  explicit FieldReads(const RecordDecl &record) {
    for (Decl *member : record.decls()) {
      auto *method = dyn_cast<FunctionDecl>(member);
      if (member->isImplicit())
        continue;
      isComplete_ &=
          method ? method->isDefined() && (!method->isDefaulted() || !method->isOverloadedOperator() ||
                                           method->getOverloadedOperator() == OO_Equal)
                 : !isa<FriendDecl, RecordDecl, TemplateDecl>(member);
      TraverseDecl(method ? method->getDefinition() : member);
    }
  }

  bool mayRead(const FieldDecl &field) const {
    return !isComplete_ || field.getAccess() != AS_private || field.getParent()->isUnion() ||
           read_.contains(&field);
  }

private:
  bool VisitStmt(Stmt *statement) override {
    if (const MemberExpr *target = memberAssignedBy(*statement))
      targets_.insert(target);
    else if (const auto *member = dyn_cast<MemberExpr>(statement); member && !targets_.contains(member))
      read_.insert(member->getMemberDecl());
    else if (const auto *name = dyn_cast<DeclRefExpr>(statement))
      read_.insert(name->getDecl());
    return true;
  }

  bool isComplete_ = true;
  llvm::DenseSet<const MemberExpr *> targets_;
  llvm::DenseSet<const ValueDecl *> read_;
};

class Drafter : public DynamicRecursiveASTVisitor {
public:
  explicit Drafter(ASTContext &context) : context_(context), sources_(context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
  }

  std::vector<MutantDraft> take() { return std::move(drafts_); }

  bool TraverseDecl(Decl *declaration) override {
    const auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    // What the compiler works out by itself would change with the edit, and not with the switch.
    const bool isLeftOut =
        !declaration || (function && (function->isTemplated() || function->isConstexprSpecified())) ||
        (!isa<TranslationUnitDecl>(declaration) &&
         (declaration->getLocation().isInvalid() || sources_.isInSystemHeader(declaration->getLocation())));
    return isLeftOut || DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitBinaryOperator(BinaryOperator *operation) override {
    if (operation->isInstantiationDependent() || operation->getOperatorLoc().isMacroID())
      return true;
    if (operation->isLogicalOp()) {
      swapLogical(*operation);
      negate(operation->getLHS());
      negate(operation->getRHS());
    } else if (operation->getOpcode() == BO_Assign) {
      changeConstant(operation->getRHS(), operation->getOperatorLoc(), Holder::StoreOrReturn, 0);
    } else if (operation->isComparisonOp() ||
               (isNumber(*operation->getLHS()) && isNumber(*operation->getRHS()))) {
      swapOperator(*operation);
      const Holder holder = operation->isComparisonOp() ? Holder::Comparison : Holder::Arithmetic;
      changeConstant(operation->getLHS(), operation->getOperatorLoc(), holder, 0);
      changeConstant(operation->getRHS(), operation->getOperatorLoc(), holder, 1);
    }
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *operation) override {
    const SourceLocation at = operation->getOperatorLoc();
    if (operation->isInstantiationDependent() || at.isMacroID())
      return true;
    if (operation->isIncrementDecrementOp())
      add({.change = Change::Step}, MutantKind::Arithmetic, at, at, operation->isIncrementOp() ? "--" : "++");
    else if (operation->getOpcode() == UO_Minus || operation->getOpcode() == UO_Not)
      add({.change = Change::Unary}, MutantKind::Negation, at, at, " ");
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->hasLocalStorage() && !isa<ParmVarDecl>(variable) && !variable->getType().isConstQualified())
      changeConstant(variable->getInit(), variable->getLocation(), Holder::StoreOrReturn, 0);
    return true;
  }

  bool VisitStmt(Stmt *statement) override {
    if (const auto *end = dyn_cast<ReturnStmt>(statement))
      changeConstant(end->getRetValue(), end->getReturnLoc(), Holder::StoreOrReturn, 0);
    else if (const auto *choice = dyn_cast<ConditionalOperator>(statement))
      negate(choice->getCond());
    else if (const auto *branch = dyn_cast<IfStmt>(statement))
      visitParts(branch->getConditionVariable() ? nullptr : branch->getCond(),
                 {branch->getThen(), branch->getElse()});
    else if (const auto *loop = dyn_cast<WhileStmt>(statement))
      visitParts(loop->getConditionVariable() ? nullptr : loop->getCond(), {loop->getBody()});
    else if (const auto *loop = dyn_cast<ForStmt>(statement))
      visitParts(loop->getConditionVariable() ? nullptr : loop->getCond(), {loop->getBody()});
    else if (const auto *loop = dyn_cast<DoStmt>(statement))
      visitParts(loop->getCond(), {loop->getBody()});
    else if (const auto *label = dyn_cast<SwitchCase>(statement))
      remove(label->getSubStmt());
    else if (isa<CompoundStmt, LabelStmt>(statement))
      for_each(statement->children(), [&](const Stmt *child) { remove(child); });
    return true;
  }

private:
  static bool isNumber(const Expr &expression) { return expression.getType()->isRealType(); }

  void visitParts(const Expr *condition, std::initializer_list<const Stmt *> bodies) {
    negate(condition);
    for (const Stmt *body : bodies)
      remove(body);
  }

  CharSourceRange rangeOf(SourceRange range) const {
    return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources_, context_.getLangOpts());
  }

  std::string textOf(SourceRange range) const {
    std::string text = Lexer::getSourceText(rangeOf(range), sources_, context_.getLangOpts()).str();
    std::erase(text, '\r');
    return text;
  }

  model::Position positionOf(SourceLocation location) const {
    return {sources_.getSpellingLineNumber(location), sources_.getSpellingColumnNumber(location)};
  }

  model::Span spanOf(SourceRange range) const {
    const CharSourceRange characters = rangeOf(range);
    return characters.isValid()
               ? model::Span{positionOf(characters.getBegin()), positionOf(characters.getEnd())}
               : model::Span();
  }

  void add(MutantDraft draft, MutantKind kind, SourceLocation anchor, SourceRange range,
           std::string replacement) {
    const CharSourceRange characters = rangeOf(range);
    if (anchor.isMacroID() || characters.isInvalid() ||
        sources_.getPresumedLineNumber(anchor) != sources_.getSpellingLineNumber(anchor))
      return;
    const FileID file = sources_.getFileID(anchor);
    // `a+-b` must not become `a--b`, nor `a**p` a comment.
    if (StringRef("+-*/&=").contains(*sources_.getCharacterData(characters.getEnd())))
      replacement += ' ';
    draft.anchor = positionOf(anchor);
    draft.mutant = {kind, spanOf(range), textOf(range), std::move(replacement), 0, {}};
    if (sources_.getBufferData(file).starts_with("\xEF\xBB\xBF"))
      for (model::Position *position : {&draft.mutant.span.begin, &draft.mutant.span.end})
        position->column -= position->line == 1 ? 3 : 0;
    if (!places_.emplace(file, draft.mutant.span, draft.mutant.replacement).second)
      return;
    std::string &path = paths_[file];
    draft.file = path = path.empty() ? analysis::absolutePath(sources_.getFilename(anchor)) : path;
    drafts_.push_back(std::move(draft));
  }

  /// Bitwise and logical operators differ in precedence, so an edit among others of them takes brackets.
  void addSwap(MutantDraft draft, MutantKind kind, const BinaryOperator &operation, StringRef partner) {
    const auto isLoose = [](const Expr *expression) {
      const auto *other = dyn_cast<BinaryOperator>(expression->IgnoreImplicit());
      return other && (other->isBitwiseOp() || other->isLogicalOp());
    };
    const auto bracketed = [&](const Expr *operand) {
      return isLoose(operand) ? "(" + textOf(operand->getSourceRange()) + ")"
                              : textOf(operand->getSourceRange());
    };
    const SourceLocation at = operation.getOperatorLoc();
    const bool isNested = nested_.contains(&operation);
    if (!isLoose(&operation) || !(isNested || isLoose(operation.getLHS()) || isLoose(operation.getRHS())))
      return add(std::move(draft), kind, at, at, partner.str());
    for (const Expr *operand : {operation.getLHS(), operation.getRHS()}) {
      nested_.insert(operand->IgnoreImplicit());
      if (rangeOf(operand->getSourceRange()).isInvalid())
        return;
    }
    const std::string text =
        bracketed(operation.getLHS()) + " " + partner.str() + " " + bracketed(operation.getRHS());
    add(std::move(draft), kind, at, operation.getSourceRange(), isNested ? "(" + text + ")" : text);
  }

  static std::optional<BinaryOperatorKind> partnerOf(BinaryOperatorKind opcode) {
    const auto *found = llvm::find_if(kPartners, [&](const auto &pair) { return pair.first == opcode; });
    return found == std::end(kPartners) ? std::nullopt : std::optional(found->second);
  }

  void swapOperator(const BinaryOperator &operation) {
    const bool isCompound = operation.isCompoundAssignmentOp();
    const BinaryOperatorKind opcode = isCompound
                                          ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
                                          : operation.getOpcode();
    const std::optional<BinaryOperatorKind> partner = partnerOf(opcode);
    if (!partner)
      return;
    // The signedness of a division or a right shift is not in the instruction that it replaces.
    const auto *compound = dyn_cast<CompoundAssignOperator>(&operation);
    const QualType type = compound ? compound->getComputationResultType() : operation.getType();
    addSwap({.holder = operation.isComparisonOp() ? Holder::Comparison : Holder::Arithmetic,
             .to = type->isSignedIntegerOrEnumerationType()},
            operation.isComparisonOp() ? MutantKind::Relational
            : BinaryOperator::isBitwiseOp(opcode) || BinaryOperator::isShiftOp(opcode)
                ? MutantKind::Bitwise
                : MutantKind::Arithmetic,
            operation, BinaryOperator::getOpcodeStr(*partner).str() + (isCompound ? "=" : ""));
  }

  void addExits(const Expr &operand, bool side, std::vector<model::Span> &exits) const {
    const BinaryOperator *operation = asLogical(operand);
    if (!operation)
      return exits.push_back(spanOf(operand.getSourceRange()));
    if ((operation->getOpcode() == BO_LOr) == side)
      addExits(*operation->getLHS(), side, exits);
    addExits(*operation->getRHS(), side, exits);
  }

  void swapLogical(const BinaryOperator &operation) {
    MutantDraft draft{.change = Change::Logical, .isAnd = operation.getOpcode() == BO_LAnd};
    for (const bool side : {false, true})
      addExits(*operation.getLHS(), side, draft.exits[side]);
    const Expr *last = operation.getRHS();
    while (const BinaryOperator *inner = asLogical(*last))
      last = inner->getRHS();
    draft.condition = spanOf(last->getSourceRange());
    for (const Expr *operand : {operation.getLHS(), operation.getRHS()})
      nested_.insert(operand->IgnoreImplicit());
    if (!hasTemporary(operation))
      addSwap(std::move(draft), MutantKind::Logical, operation,
              BinaryOperator::getOpcodeStr(*partnerOf(operation.getOpcode())));
  }

  /// Swapping == and != negates already.
  void negate(const Expr *condition) {
    if (!condition || condition->isInstantiationDependent() || asLogical(*condition))
      return;
    const Expr *bare = condition->IgnoreParenImpCasts();
    const auto *comparison = dyn_cast<BinaryOperator>(bare);
    const CharSourceRange range = rangeOf(condition->getSourceRange());
    if ((comparison && comparison->isEqualityOp()) || range.isInvalid() ||
        sources_.isMacroArgExpansion(condition->getBeginLoc()))
      return;
    const std::string text = textOf(condition->getSourceRange());
    const bool isTight =
        isa<ParenExpr, DeclRefExpr, CallExpr, MemberExpr, UnaryOperator>(condition->IgnoreImplicit()) &&
        !isa<CXXOperatorCallExpr>(bare) && !condition->getBeginLoc().isMacroID();
    add({.change = Change::Negation, .condition = spanOf(condition->getSourceRange())}, MutantKind::Negation,
        range.getBegin(), condition->getSourceRange(), isTight ? "!" + text : "!(" + text + ")");
  }

  void changeConstant(const Expr *operand, SourceLocation anchor, Holder holder, std::uint8_t index) {
    const Expr *literal =
        operand && !operand->isInstantiationDependent() ? operand->IgnoreParenImpCasts() : nullptr;
    if (!literal || literal->getBeginLoc().isMacroID() || !isNumber(*operand))
      return;
    MutantDraft draft{.change = Change::Constant, .holder = holder, .operand = index};
    std::string text;
    if (const auto *truth = dyn_cast<CXXBoolLiteralExpr>(literal)) {
      draft.from = truth->getValue();
      draft.to = !truth->getValue();
      text = truth->getValue() ? "false" : "true";
    } else if (const auto *number = dyn_cast<IntegerLiteral>(literal);
               number && number->getValue().ult(INT32_MAX) &&
               (number->getValue().ule(1) || !operand->getType()->isBooleanType())) {
      draft.from = number->getValue().getSExtValue();
      draft.to = draft.from == 1 ? 0 : draft.from + 1;
      const std::string written = textOf(literal->getSourceRange());
      const bool isHex = StringRef(written).starts_with_insensitive("0x");
      text = (isHex ? "0x" + llvm::utohexstr(draft.to) : std::to_string(draft.to)) +
             written.substr(written.find_last_not_of("uUlLzZ") + 1);
    } else {
      return;
    }
    add(std::move(draft), MutantKind::Constant, anchor, literal->getSourceRange(), text);
  }

  /// No test could tell that it is gone.
  bool isDeadStore(const Stmt &statement) {
    const MemberExpr *target = memberAssignedBy(statement);
    const auto *field = target ? dyn_cast<FieldDecl>(target->getMemberDecl()) : nullptr;
    return field &&
           !reads_.try_emplace(field->getParent(), *field->getParent()).first->second.mayRead(*field);
  }

  /// The operands are still worked out when the switch is on, so they must do nothing.
  void remove(const Stmt *statement) {
    const auto *expression = dyn_cast_or_null<Expr>(statement);
    if (!expression || expression->isInstantiationDependent() || expression->getBeginLoc().isMacroID() ||
        isDeadStore(*expression))
      return;
    const auto isPure = [&](const Stmt *part) { return !cast<Expr>(part)->HasSideEffects(context_); };
    if (const auto *call = dyn_cast<CallExpr>(expression)) {
      const FunctionDecl *callee = call->getDirectCallee();
      if (all_of(call->children(), isPure) &&
          !(callee && (callee->isNoReturn() || isa<CXXDestructorDecl>(callee))) &&
          (call->getType()->isVoidType() || call->getType()->isScalarType() || call->isGLValue()))
        add({.change = Change::Call}, MutantKind::RemovedCall, call->getExprLoc(), call->getSourceRange(),
            "(void)0");
    } else if (const auto *store = dyn_cast<BinaryOperator>(expression);
               store && store->getOpcode() == BO_Assign) {
      // Without its first store, a local would hold anything, and a verdict would be chance.
      const auto *name = dyn_cast<DeclRefExpr>(store->getLHS()->IgnoreParens());
      const auto *local = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
      const bool mayBeFirst =
          local && local->hasLocalStorage() && !local->hasInit() && !isa<ParmVarDecl>(local);
      if (isPure(store->getLHS()) && store->getType()->isScalarType() &&
          rangeOf(store->getRHS()->getSourceRange()).isValid() && !mayBeFirst)
        add({.change = Change::Store}, MutantKind::RemovedStore, store->getOperatorLoc(),
            store->getSourceRange(),
            isPure(store->getRHS()) ? "(void)0"
                                    : "(void)(" + textOf(store->getRHS()->getSourceRange()) + ")");
    }
  }

  ASTContext &context_;
  const SourceManager &sources_;
  std::vector<MutantDraft> drafts_;
  std::set<std::tuple<FileID, model::Span, std::string>> places_;
  std::map<FileID, std::string> paths_;
  std::map<const RecordDecl *, FieldReads> reads_;
  llvm::DenseSet<const Expr *> nested_; // operands of bitwise and logical operators
};

} // namespace

std::vector<MutantDraft> draftMutants(ASTContext &context) {
  Drafter drafter(context);
  drafter.TraverseAST(context);
  return drafter.take();
}

} // namespace allele::plugin
