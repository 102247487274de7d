#pragma once

// How expressions, names and places are written.

#include "graph/program.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

#include <string>
#include <vector>

namespace costate::graph {

/// `expression` without the parentheses, casts and temporaries around it.
const clang::Expr* bare(const clang::Expr* expression);

/// What a `co_yield` is given. Clang keeps it inside the call of the promise's `yield_value`.
const clang::Expr* yielded(const clang::CoyieldExpr& yield);

/// The strings that `expression` can be, as far as they are constants.
std::vector<std::string> constant_strings(const clang::Expr* expression);

class Spelling {
public:
    Spelling(const clang::ASTContext& context, bool abridged);

    /// The source, on one line and without comments. Abridged, it also goes without qualifiers,
    /// the state's owner and the ends of long strings.
    [[nodiscard]] std::string text(const clang::Stmt* code) const;

    /// The source of `test`, or of its opposite, fit to stand beside `&&`.
    [[nodiscard]] std::string condition(const clang::Expr* test, bool holds) const;

    /// What a lambda returns if that is all it does, or else the source of `callable`.
    [[nodiscard]] std::string predicate(const clang::Expr* callable) const;

    [[nodiscard]] Place place(clang::SourceRange range) const;

    /// With template arguments, and without anonymous or inline namespaces.
    [[nodiscard]] std::string qualified_name(const clang::NamedDecl& declaration) const;

    /// The plain names of the scopes around it, each followed by `::`.
    [[nodiscard]] static std::string scopes(const clang::Decl& declaration, bool inline_too);

    [[nodiscard]] std::string parameters(const clang::FunctionDecl& function) const;

    /// See `Function::character`.
    [[nodiscard]] std::string character(const clang::FunctionDecl& function) const;

private:
    const clang::ASTContext& context_;
    clang::PrintingPolicy policy_;
    bool abridged_;
};

} // namespace costate::graph
