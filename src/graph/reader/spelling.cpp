#include "graph/reader/spelling.hpp"

#include "graph/reader/types.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace costate::graph {
namespace {

/// Whether `!` can stand before it without parentheses.
bool binds_tightly(const clang::Expr* expression) {
    if (const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(expression))
        return !call->isInfixBinaryOp();
    return !llvm::isa<clang::BinaryOperator, clang::CXXRewrittenBinaryOperator,
                      clang::AbstractConditionalOperator>(expression);
}

/// The game's class that a first parameter refers to, or null.
const clang::CXXRecordDecl* owner_class(const clang::ParmVarDecl& parameter) {
    const clang::CXXRecordDecl* record = parameter.getType()->getPointeeCXXRecordDecl();
    const bool is_owner = parameter.getFunctionScopeIndex() == 0 && record &&
                          home_of(*record) == Home::game && !record->isLambda();
    return is_owner ? record : nullptr;
}

bool is_owner(const clang::Expr* expression) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreImpCasts());
    const auto* parameter = name ? llvm::dyn_cast<clang::ParmVarDecl>(name->getDecl()) : nullptr;
    return parameter && owner_class(*parameter) &&
           !clang::isLambdaCallOperator(parameter->getDeclContext());
}

/// Adds the stretches of `code` that abridging leaves out. Each ends before its last location.
void find_omissions(const clang::Stmt* code, std::vector<clang::SourceRange>& omitted) {
    if (!code)
        return;
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(code)) {
        omitted.emplace_back(name->getBeginLoc(), name->getLocation());
    } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(code)) {
        if (is_owner(member->getBase()) && member->getMemberDecl()->getIdentifier())
            omitted.emplace_back(member->getBeginLoc(), member->getMemberLoc());
    } else if (code->getStmtClass() == clang::Stmt::CallExprClass) {
        const auto& call = *llvm::cast<clang::CallExpr>(code);
        const bool has_more = call.getNumArgs() > 1 && !call.getArg(1)->isDefaultArgument();
        if (call.getNumArgs() > 0 && is_owner(call.getArg(0)))
            omitted.emplace_back(call.getArg(0)->getBeginLoc(),
                                 has_more ? call.getArg(1)->getBeginLoc() : call.getRParenLoc());
    }
    for (const clang::Stmt* child : code->children())
        find_omissions(child, omitted);
}

/// The first few words of a string literal.
std::string shortened(llvm::StringRef literal) {
    constexpr std::size_t longest = 24;
    const std::size_t space = literal.take_front(longest - 4).rfind(' ');
    if (literal.size() <= longest || space == llvm::StringRef::npos)
        return literal.str();
    return literal.take_front(space).rtrim(".,").str() + "...\"";
}

} // namespace

const clang::Expr* bare(const clang::Expr* expression) {
    expression = expression->IgnoreParenCasts();
    if (const auto* temporary = llvm::dyn_cast<clang::CXXBindTemporaryExpr>(expression))
        return bare(temporary->getSubExpr());
    if (const auto* list = llvm::dyn_cast<clang::CXXStdInitializerListExpr>(expression))
        return bare(list->getSubExpr());
    if (const auto* argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(expression))
        return bare(argument->getExpr());
    if (const auto* initialiser = llvm::dyn_cast<clang::CXXDefaultInitExpr>(expression))
        return bare(initialiser->getExpr());
    const auto* opaque = llvm::dyn_cast<clang::OpaqueValueExpr>(expression);
    return opaque && opaque->getSourceExpr() ? bare(opaque->getSourceExpr()) : expression;
}

const clang::Expr* yielded(const clang::CoyieldExpr& yield) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(bare(yield.getOperand()));
    return call && call->getNumArgs() > 0 ? call->getArg(0) : yield.getOperand();
}

std::vector<std::string> constant_strings(const clang::Expr* expression) {
    expression = bare(expression);
    if (const auto* literal = llvm::dyn_cast<clang::StringLiteral>(expression))
        return {literal->getBytes().str()};
    if (const auto* suffixed = llvm::dyn_cast<clang::UserDefinedLiteral>(expression))
        if (suffixed->getNumArgs() > 0 && home_of(*suffixed->getCalleeDecl()) == Home::standard)
            return constant_strings(suffixed->getArg(0));
    if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(expression))
        if (made->getNumArgs() == 1 ||
            (made->getNumArgs() > 1 && made->getArg(1)->isDefaultArgument()))
            return constant_strings(made->getArg(0));
    if (const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(expression))
        if (llvm::isa_and_nonnull<clang::CXXConversionDecl>(call->getMethodDecl()) &&
            home_of(*call->getMethodDecl()) == Home::standard)
            return constant_strings(call->getImplicitObjectArgument());
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
        std::vector<std::string> both = constant_strings(choice->getTrueExpr());
        llvm::append_range(both, constant_strings(choice->getFalseExpr()));
        return both;
    }
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression)) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
        if (variable && !llvm::isa<clang::ParmVarDecl>(variable) && variable->getInit() &&
            variable->getType().isConstant(variable->getASTContext()) &&
            !variable->getInit()->getSourceRange().fullyContains(name->getSourceRange()))
            return constant_strings(variable->getInit());
    }
    return {};
}

Spelling::Spelling(const clang::ASTContext& context, bool abridged)
    : context_(context), policy_(context.getPrintingPolicy()), abridged_(abridged) {
    policy_.SuppressUnwrittenScope = true;
    policy_.AnonymousTagLocations = false;
}

std::string Spelling::text(const clang::Stmt* code) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::LangOptions& language = context_.getLangOpts();
    // In an instance of a template, `1s` begins at its suffix.
    clang::SourceLocation start = code->getBeginLoc();
    if (start.isValid())
        start = clang::Lexer::GetBeginningOfToken(start, sources, language);
    std::string source =
        clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(start, code->getEndLoc()),
                                    sources, language)
            .str();
    // Part of a macro's body has no text of its own.
    if (source.empty()) {
        llvm::raw_string_ostream out{source};
        code->printPretty(out, nullptr, policy_);
    }

    std::vector<clang::SourceRange> omitted;
    if (abridged_ && start.isFileID())
        find_omissions(code, omitted);
    const auto is_omitted = [&](const clang::Token& token) {
        return llvm::any_of(omitted, [at = token.getLocation()](clang::SourceRange range) {
            return range.getBegin().isFileID() && range.getEnd().isFileID() &&
                   range.getBegin() <= at && at < range.getEnd();
        });
    };

    const char* begin = source.c_str();
    clang::Lexer lexer{start.isFileID() ? start : clang::SourceLocation{}, language, begin, begin,
                       begin + source.size()};
    std::string line;
    bool omitting = false;
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
        const bool broken =
            !line.ends_with('(') && !token.isOneOf(clang::tok::period, clang::tok::r_paren);
        if (!line.empty() && !omitting &&
            (token.isAtStartOfLine() ? broken : token.hasLeadingSpace()))
            line += ' ';
        omitting = is_omitted(token);
        const llvm::StringRef word{lexer.getBufferLocation() - token.getLength(),
                                   token.getLength()};
        if (!omitting)
            line +=
                abridged_ && token.is(clang::tok::string_literal) ? shortened(word) : word.str();
    }
    // A raw string may have line breaks of its own.
    std::replace_if(line.begin(), line.end(), clang::isVerticalWhitespace, ' ');
    return line;
}

std::string Spelling::condition(const clang::Expr* test, bool holds) const {
    test = test->IgnoreUnlessSpelledInSource()->IgnoreParens();
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(test))
        if (unary->getOpcode() == clang::UO_LNot)
            return condition(unary->getSubExpr(), !holds);

    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(test);
    if (holds) {
        const bool loose = (binary && binary->getOpcode() >= clang::BO_LOr) ||
                           llvm::isa<clang::AbstractConditionalOperator>(test);
        return loose ? "(" + text(test) + ")" : text(test);
    }
    // With a NaN, `a >= b` is not the opposite of `a < b`.
    if (binary && (binary->isEqualityOp() ||
                   (binary->isRelationalOp() && !binary->getLHS()->getType()->isFloatingType()))) {
        const auto opposite = clang::BinaryOperator::negateComparisonOp(binary->getOpcode());
        return text(binary->getLHS()) + " " + clang::BinaryOperator::getOpcodeStr(opposite).str() +
               " " + text(binary->getRHS());
    }
    return binds_tightly(test) ? "!" + text(test) : "!(" + text(test) + ")";
}

std::string Spelling::predicate(const clang::Expr* callable) const {
    const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(bare(callable));
    if (!lambda)
        return text(callable);
    const clang::CompoundStmt* body = lambda->getCompoundStmtBody();
    const auto* only =
        body->size() == 1 ? llvm::dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
    return only && only->getRetValue() ? text(only->getRetValue()) : text(body);
}

Place Spelling::place(clang::SourceRange range) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    const clang::CharSourceRange written = sources.getExpansionRange(range);
    llvm::SmallString<256> path = sources.getFilename(written.getBegin());
    sources.getFileManager().makeAbsolutePath(path);
    llvm::sys::path::remove_dots(path, true);
    return {path.str().str(), sources.getExpansionLineNumber(written.getBegin()),
            sources.getExpansionLineNumber(written.getEnd())};
}

std::string Spelling::qualified_name(const clang::NamedDecl& declaration) const {
    std::string name;
    llvm::raw_string_ostream out{name};
    for (const auto* scope = declaration.getDeclContext(); scope; scope = scope->getParent()) {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
        if (named && named->getDeclName() && !scope->isInlineNamespace()) {
            out << qualified_name(*named) << "::";
            break;
        }
    }
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function && clang::isLambdaCallOperator(function))
        out << "lambda";
    else
        declaration.getNameForDiagnostic(out, policy_, false);
    return name;
}

std::string Spelling::scopes(const clang::Decl& declaration, bool inline_too) {
    std::string names;
    for (const auto* scope = declaration.getDeclContext(); scope; scope = scope->getParent()) {
        const llvm::StringRef name = identifier_of(llvm::dyn_cast<clang::NamedDecl>(scope));
        if (!name.empty() && (inline_too || !scope->isInlineNamespace()))
            names.insert(0, name.str() + "::");
    }
    return names;
}

std::string Spelling::parameters(const clang::FunctionDecl& function) const {
    clang::PrintingPolicy brief = policy_;
    brief.SuppressScope = true;
    std::string list;
    for (const clang::ParmVarDecl* parameter : function.parameters())
        list += (list.empty() ? "" : ",") + parameter->getType().getAsString(brief);
    for (std::size_t at = 1; at + 1 < list.size(); ++at)
        if (list[at] == ' ' && (list[at + 1] == '&' || list[at + 1] == '*'))
            list.erase(at, 1);
    return list;
}

std::string Spelling::character(const clang::FunctionDecl& function) const {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    if (method && !method->getParent()->isLambda())
        return qualified_name(*method->getParent());
    if (function.getNumParams() > 0)
        if (const clang::CXXRecordDecl* owner = owner_class(*function.getParamDecl(0)))
            return qualified_name(*owner);
    for (const auto* scope = function.getDeclContext(); scope; scope = scope->getParent()) {
        const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
        if (space && !space->isAnonymousNamespace() && !space->isInline())
            return qualified_name(*space);
    }
    return {};
}

} // namespace costate::graph
