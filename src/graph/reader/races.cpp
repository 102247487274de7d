#include "graph/reader/races.hpp"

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

} // namespace

const Value* Races::race_of(const Path& path) {
    const Value* wait = path.wait ? values_.awaited(path.wait->getOperand()) : nullptr;
    return wait && wait->kind == Value::Kind::race && !wait->of_vector ? wait : nullptr;
}

bool Races::is_possible(const Path& path) {
    const Value* race = race_of(path);
    return !race || path.losers.size() < race->parts.size();
}

void Races::decide(Path& path, std::size_t index, bool won) {
    for (std::size_t i = 0; i < race_of(path)->parts.size(); ++i)
        if ((i == index) != won)
            path.losers.insert(i);
}

std::optional<std::size_t> Races::constant_index(const clang::Expr* expression) const {
    const auto number = expression->getIntegerConstantExpr(context_);
    return number ? std::optional<std::size_t>{number->getLimitedValue()} : std::nullopt;
}

bool Races::narrow(Path& path, const clang::Expr* test, bool holds) {
    const Value* race = race_of(path);
    if (!race)
        return false;
    test = bare(test);
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(test))
        return unary->getOpcode() == clang::UO_LNot && narrow(path, unary->getSubExpr(), !holds);
    if (race->cause == "within") {
        if (!is_result_of(test, path.wait) && !asks_result(test, path.wait, "") &&
            !asks_result(test, path.wait, "has_value"))
            return false;
        decide(path, 0, holds);
        return true;
    }
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(test);
    if (!binary || !binary->isEqualityOp() || !asks_result(binary->getLHS(), path.wait, "index"))
        return false;
    const auto index = constant_index(binary->getRHS());
    if (index)
        decide(path, *index, holds == (binary->getOpcode() == clang::BO_EQ));
    return index.has_value();
}

bool Races::narrow_to_cases(Path& path, const clang::Expr* subject, Arguments cases, bool matches) {
    const Value* race = race_of(path);
    if (!race || !asks_result(subject, path.wait, "index"))
        return false;
    for (std::size_t i = 0; i < race->parts.size(); ++i)
        if (llvm::any_of(cases, [&](auto* each) { return constant_index(each) == i; }) != matches)
            path.losers.insert(i);
    return true;
}

} // namespace costate::graph
