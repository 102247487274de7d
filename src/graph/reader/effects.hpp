#pragma once

#include "graph/reader/values.hpp"

namespace costate::graph {

/// Notes what a function's code does, in whatever order: the values that it stores and passes, the
/// names that it gives `is_in`, and the lambdas and classes that it defines.
class Effects {
public:
    Effects(const Spelling& spelling, Symbols& symbols, Values& values, Program& program,
            Function& function)
        : spelling_(spelling), symbols_(symbols), values_(values), program_(program),
          function_(function) {}

    void scan(const clang::Stmt* code);
    void store(const clang::ValueDecl& target, const Value* value);

    /// Whether the code scanned calls `spawn`, `go` or `push`.
    [[nodiscard]] bool starts_states() const { return starts_states_; }

private:
    void scan_call(const clang::CallExpr& expression);
    void scan_declaration(const clang::Decl& declaration);
    void pass(const clang::FunctionDecl* callee, Arguments arguments);
    void store(const clang::Expr* target, const Value* value);
    bool any_carries(Arguments arguments);

    const Spelling& spelling_;
    Symbols& symbols_;
    Values& values_;
    Program& program_;
    Function& function_;
    bool starts_states_ = false;
};

/// What a `co_yield` is given. Clang keeps it inside the call of the promise's `yield_value`.
const clang::Expr* yielded(const clang::CoyieldExpr& yield);

} // namespace costate::graph
