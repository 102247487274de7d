#include "graph/reader/flow.hpp"

#include <algorithm>
#include <utility>

namespace costate::graph {
namespace {

/// Whether `expression` is what `wait` gave, or a variable made from that.
bool is_result_of(const clang::Expr* expression, const clang::CoawaitExpr* wait) {
    expression = bare(expression);
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression);
    const auto* variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    return (variable && variable->getInit() ? bare(variable->getInit()) : expression) == wait;
}

/// Whether `expression` is `result.member()`. An empty `member` is the conversion to `bool`.
bool asks_result(const clang::Expr* expression, const clang::CoawaitExpr* wait,
                 llvm::StringRef member) {
    const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(bare(expression));
    return call && identifier_of(call->getMethodDecl()) == member &&
           is_result_of(call->getImplicitObjectArgument(), wait);
}

/// Whether `wait` is a race or `within` whose branches can be counted.
bool has_branches(const Value* wait) {
    return wait && wait->kind == Value::Kind::race && !wait->of_vector;
}

/// Notes that the branch `index` won, or that it did not.
void decide(Path& path, std::size_t index, bool won) {
    for (std::size_t i = 0; i < path.awaited->parts.size(); ++i)
        if ((i == index) != won)
            path.losers.insert(i);
}

std::optional<std::size_t> constant_index(const clang::Expr* expression,
                                          const clang::ASTContext& context) {
    const auto number = expression->getIntegerConstantExpr(context);
    return number ? std::optional<std::size_t>{number->getLimitedValue()} : std::nullopt;
}

} // namespace

bool Path::narrow(const clang::Expr* test, bool holds, const clang::ASTContext& context) {
    if (!has_branches(awaited))
        return false;
    test = bare(test);
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(test))
        return unary->getOpcode() == clang::UO_LNot && narrow(unary->getSubExpr(), !holds, context);
    if (awaited->cause == "within") {
        if (!is_result_of(test, wait) && !asks_result(test, wait, "") &&
            !asks_result(test, wait, "has_value"))
            return false;
        decide(*this, 0, holds);
        return true;
    }
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(test);
    if (!binary || !binary->isEqualityOp() || !asks_result(binary->getLHS(), wait, "index"))
        return false;
    const auto index = constant_index(binary->getRHS(), context);
    if (index)
        decide(*this, *index, holds == (binary->getOpcode() == clang::BO_EQ));
    return index.has_value();
}

bool Path::narrow_to_cases(const clang::Expr* subject, Arguments cases, bool matches,
                           const clang::ASTContext& context) {
    if (!has_branches(awaited) || !asks_result(subject, wait, "index"))
        return false;
    for (std::size_t i = 0; i < awaited->parts.size(); ++i)
        if (llvm::any_of(cases, [&](auto* each) { return constant_index(each, context) == i; }) !=
            matches)
            losers.insert(i);
    return true;
}

bool Path::is_ruled_out() const {
    return has_branches(awaited) && losers.size() >= awaited->parts.size();
}

Paths joined(Paths paths, const Paths& others) {
    for (const Path& other : others) {
        const auto same = std::ranges::find_if(paths, [&](const Path& path) {
            return path.wait == other.wait && path.losers == other.losers;
        });
        if (same == paths.end()) {
            paths.push_back(other);
            continue;
        }
        std::vector<Condition>& own = same->conditions;
        own.erase(std::ranges::mismatch(own, other.conditions).in1, own.end());
    }
    return paths;
}

Paths after_wait(const Paths& paths, const clang::CoawaitExpr& wait, const Value* awaited) {
    Paths after;
    for (const Path& path : paths) {
        Path next{&wait, awaited};
        for (Condition condition : path.conditions) {
            condition.has_the_wait = false;
            if (condition.statement)
                next.conditions.push_back(std::move(condition));
        }
        after = joined(std::move(after), {next});
    }
    return after;
}

void leave(Paths& paths, const void* statement) {
    for (Path& path : paths)
        for (Condition& condition : path.conditions)
            if (condition.statement == statement)
                condition.statement = nullptr;
}

std::vector<std::string> shown_conditions(const Path& path) {
    std::vector<std::string> shown;
    const std::vector<Condition>& all = path.conditions;
    for (auto each = all.begin(); each != all.end(); ++each) {
        const bool goes_without_saying =
            each->by_default && !each->has_the_wait &&
            std::any_of(each, all.end(), [](const Condition& later) { return !later.by_default; });
        if (!goes_without_saying)
            shown.push_back(each->text);
    }
    return shown;
}

} // namespace costate::graph
