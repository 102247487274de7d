#pragma once

#include "graph/program.hpp"
#include "graph/reader/spelling.hpp"
#include "graph/reader/symbols.hpp"
#include "graph/reader/types.hpp"

namespace costate::graph {

using Arguments = llvm::ArrayRef<const clang::Expr*>;

/// A call's parts, whether it is written as a function, a member or an operator.
struct CallParts {
    explicit CallParts(const clang::CallExpr& call);

    /// Whether it is `spawn`, `go` or `push`.
    [[nodiscard]] bool is_entry() const;

    /// Null for a call through a pointer.
    const clang::FunctionDecl* callee;
    const clang::Expr* object = nullptr;
    Arguments arguments;
    llvm::StringRef name;
    Home home = Home::game;
};

/// Turns the expressions of one file into `Value`s. Each is turned once.
class Values {
public:
    Values(const Spelling& spelling, Symbols& symbols, Program& program);

    [[nodiscard]] bool carries(clang::QualType type) { return carriers_.has(type); }

    const Value* of(const clang::Expr* expression);

    /// The same for what is awaited, which may also be a duration, a signal or a mailbox.
    const Value* awaited(const clang::Expr* expression);

    /// What `spawn`, `go` or `push` starts.
    const Value* started(const CallParts& call);

    /// Notes the arguments of a call to one of the game's functions or constructors. `last` is one
    /// more, which an `on` passes.
    const Value* call(const clang::FunctionDecl& callee, Arguments arguments, std::string text,
                      const Value* last = nullptr);

    /// The variable, with its initialiser among its values.
    Variable& variable(const clang::ValueDecl& declaration);

    [[nodiscard]] const Value* unknown() const { return unknown_; }

private:
    const Value* add(Value value);
    Value turn(const clang::Expr* expression);
    Value turn_name(const clang::ValueDecl& declaration);
    Value turn_list(const clang::Expr& list, Arguments elements);
    Value turn_call(const clang::CallExpr& expression);
    Value turn_wait(const CallParts& call, const clang::CallExpr& expression);
    Value turn_each_frame(const CallParts& call, clang::QualType type);
    Value any_of(Arguments expressions);
    /// A state, or a callable and its arguments, as `on` and `spawn` take them.
    const Value* successor(Arguments arguments, const Value* last = nullptr);
    const Value* invoke(const clang::Expr* callable, Arguments arguments,
                        const Value* last = nullptr);
    const Value* call(const Value* callee, Arguments arguments, std::string text,
                      const Value* last = nullptr);

    const Spelling& spelling_;
    Symbols& symbols_;
    Program& program_;
    Carriers carriers_;
    llvm::DenseMap<const clang::Expr*, const Value*> turned_;
    const Value* unknown_;
};

/// What the readers of one compiled file share.
struct Unit {
    clang::ASTContext& context;
    Program& program;
    Spelling spelling{context, program.abridged};
    Symbols symbols{context, spelling, program};
    Values values{spelling, symbols, program};
};

} // namespace costate::graph
