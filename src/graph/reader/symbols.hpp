#pragma once

#include "graph/program.hpp"
#include "graph/reader/spelling.hpp"

#include <clang/AST/Mangle.h>

#include <map>
#include <string>
#include <utility>

namespace costate::graph {

/// Finds the program's entry for a declaration of one file, so that all files share it.
class Symbols {
public:
    Symbols(clang::ASTContext& context, const Spelling& spelling, Program& program);

    /// Also queues its body, if this file is the first to have one.
    Function& function(const clang::FunctionDecl& declaration);

    Variable& variable(const clang::ValueDecl& declaration);

    /// A definition whose body has yet to be read, or null.
    const clang::FunctionDecl* next_body();

private:
    /// What tells a declaration without linkage from its namesakes in other files.
    [[nodiscard]] std::string origin(const clang::NamedDecl& declaration) const;
    void describe(const clang::FunctionDecl& declaration, Function& function) const;

    const clang::SourceManager& sources_;
    const Spelling& spelling_;
    Program& program_;
    clang::ASTNameGenerator mangler_;
    llvm::DenseMap<const clang::Decl*, Function*> functions_;
    llvm::DenseMap<const clang::Decl*, Variable*> variables_;
    /// By file and line, so that the result does not depend on how files include each other.
    std::multimap<std::pair<std::string, unsigned>, const clang::FunctionDecl*> unread_;
};

} // namespace costate::graph
