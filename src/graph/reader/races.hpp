#pragma once

#include "graph/reader/paths.hpp"
#include "graph/reader/values.hpp"

#include <optional>

namespace costate::graph {

/// Understands the tests that ask which branch of a race or `within` has won.
class Races {
public:
    Races(const clang::ASTContext& context, Values& values) : context_(context), values_(values) {}

    /// Rules out branches of the path's last wait, given how `test` came out. Gives whether it was
    /// such a test.
    bool narrow(Path& path, const clang::Expr* test, bool holds);

    /// The same for a switch whose `subject` matches one of `cases`, or none of them.
    bool narrow_to_cases(Path& path, const clang::Expr* subject, Arguments cases, bool matches);

    /// False once every branch is ruled out.
    bool is_possible(const Path& path);

private:
    /// The race or `within` that `path` last awaited, or null.
    const Value* race_of(const Path& path);
    /// Notes that the branch `index` won, or that it did not.
    void decide(Path& path, std::size_t index, bool won);
    [[nodiscard]] std::optional<std::size_t> constant_index(const clang::Expr* expression) const;

    const clang::ASTContext& context_;
    Values& values_;
};

} // namespace costate::graph
