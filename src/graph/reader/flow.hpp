#pragma once

#include "graph/reader/values.hpp"

#include <set>
#include <string>
#include <vector>

namespace costate::graph {

struct Condition {
    std::string text{};
    /// It only says that an earlier test failed, so a later test that holds makes it redundant.
    bool by_default = false;
    /// The statement that tests it, until control leaves that. Then the next wait forgets it.
    const void* statement = nullptr;
    bool has_the_wait = false;

    bool operator==(const Condition&) const = default;
};

/// One way in which control can come to a point of a function.
struct Path {
    /// The last wait and its operand, or null.
    const clang::CoawaitExpr* wait = nullptr;
    const Value* awaited = nullptr;
    std::set<std::size_t> losers{};
    std::vector<Condition> conditions{};

    /// Rules out branches of the last wait, given how `test` came out. Gives whether it is a test
    /// of which branch of that race or `within` has won.
    bool narrow(const clang::Expr* test, bool holds, const clang::ASTContext& context);

    /// The same for a switch whose `subject` matches one of `cases`, or none of them.
    bool narrow_to_cases(const clang::Expr* subject, Arguments cases, bool matches,
                         const clang::ASTContext& context);

    /// Whether no branch is left.
    [[nodiscard]] bool is_ruled_out() const;
};

/// Empty where no control comes.
using Paths = std::vector<Path>;

/// Both sets. Two paths from the same wait become one, with the conditions that they share.
Paths joined(Paths paths, const Paths& others);

/// The paths just after `wait`.
Paths after_wait(const Paths& paths, const clang::CoawaitExpr& wait, const Value* awaited);

/// Notes that control has left `statement`.
void leave(Paths& paths, const void* statement);

/// The conditions that are worth showing.
std::vector<std::string> shown_conditions(const Path& path);

/// Follows control through `code`, and gives each step with the waits and conditions before it.
std::vector<Step> steps_of(Unit& unit, llvm::ArrayRef<const clang::Stmt*> code);

} // namespace costate::graph
