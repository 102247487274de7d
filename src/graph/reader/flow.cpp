#include "graph/reader/flow.hpp"

#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/MapVector.h>

#include <functional>
#include <utility>

namespace costate::graph {
namespace {

bool contains(const clang::Stmt* whole, const clang::Stmt* part) {
    return whole && (whole == part || llvm::any_of(whole->children(), [&](auto* child) {
                         return contains(child, part);
                     }));
}

class Flow {
public:
    explicit Flow(Unit& unit)
        : context_(unit.context), spelling_(unit.spelling), values_(unit.values) {}

    void walk(const clang::Stmt* code) {
        if (!code || llvm::isa<clang::LambdaExpr, clang::UnaryExprOrTypeTraitExpr>(code))
            return;
        if (const auto* body = llvm::dyn_cast<clang::CoroutineBodyStmt>(code)) {
            walk(body->getBody());
            end_with(Step::Kind::finish, *body, nullptr);
        } else if (const auto* await = llvm::dyn_cast<clang::CoawaitExpr>(code)) {
            walk(await->getOperand());
            const Value* awaited = values_.awaited(await->getOperand());
            note(Step::Kind::await, *await, awaited);
            paths_ = after_wait(paths_, *await, awaited);
        } else if (const auto* yield = llvm::dyn_cast<clang::CoyieldExpr>(code)) {
            walk(yielded(*yield));
            end_with(Step::Kind::yield, *yield, values_.of(yielded(*yield)));
        } else if (const auto* finish = llvm::dyn_cast<clang::CoreturnStmt>(code)) {
            walk(finish->getOperand());
            end_with(Step::Kind::finish, *finish, nullptr);
        } else if (const auto* give = llvm::dyn_cast<clang::ReturnStmt>(code)) {
            const clang::Expr* result = give->getRetValue();
            walk(result);
            end_with(Step::Kind::give, *give, result ? values_.of(result) : values_.unknown());
        } else if (!walk_choice(*code) && !walk_loop(*code) && !walk_jump(*code)) {
            for (const clang::Stmt* child : code->children())
                walk(child);
            if (const auto* called = llvm::dyn_cast<clang::CallExpr>(code))
                note_call(*called);
            else if (llvm::isa<clang::CXXThrowExpr>(code))
                paths_.clear();
        }
    }

    llvm::MapVector<const clang::Stmt*, Step> steps;

private:
    struct Switch {
        const clang::SwitchStmt* statement;
        Paths entry;
    };

    void note(Step::Kind kind, const clang::Stmt& code, const Value* value,
              llvm::StringRef verb = {}) {
        if (paths_.empty())
            return;
        Step step{kind, value, spelling_.place(code.getSourceRange()), {}, verb.str()};
        for (const Path& path : paths_) {
            step.arrivals.push_back(
                {path.awaited,
                 path.wait ? spelling_.place(path.wait->getSourceRange()) : step.place, path.losers,
                 shown_conditions(path),
                 llvm::any_of(path.conditions, [](auto& each) { return each.has_the_wait; })});
        }
        // A loop's body is walked again, with more paths, and the last walk counts.
        steps[&code] = std::move(step);
    }

    void end_with(Step::Kind kind, const clang::Stmt& code, const Value* value) {
        note(kind, code, value);
        paths_.clear();
    }

    void note_call(const clang::CallExpr& expression) {
        const CallParts call{expression};
        if (call.is_entry())
            note(Step::Kind::entry, expression, values_.started(call), call.name);
        else if (call.callee && call.callee->isNoReturn())
            paths_.clear();
    }

    bool walk_choice(const clang::Stmt& code) {
        if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(&code)) {
            walk(choice->getInit());
            walk(choice->getConditionVariableDeclStmt());
            if (const auto only = choice->getNondiscardedCase(context_))
                walk(*only);
            else
                branch(code, choice->getCond(), choice->getThen(), choice->getElse());
        } else if (const auto* ternary = llvm::dyn_cast<clang::ConditionalOperator>(&code)) {
            branch(code, ternary->getCond(), ternary->getTrueExpr(), ternary->getFalseExpr());
        } else if (const auto* cases = llvm::dyn_cast<clang::SwitchStmt>(&code)) {
            walk_switch(*cases);
        } else if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(&code)) {
            walk_case(*label);
        } else if (const auto* attempt = llvm::dyn_cast<clang::CXXTryStmt>(&code)) {
            walk_try(*attempt);
        } else {
            return false;
        }
        return true;
    }

    void branch(const clang::Stmt& statement, const clang::Expr* test, const clang::Stmt* yes,
                const clang::Stmt* no) {
        walk(test);
        const bool by_default = !no || llvm::isa<clang::IfStmt>(no);
        Paths otherwise =
            assuming(test, false, Condition{.by_default = by_default, .statement = &statement});
        paths_ = assuming(test, true, Condition{.statement = &statement});
        walk(yes);
        std::swap(paths_, otherwise);
        walk(no);
        paths_ = joined(std::move(otherwise), paths_);
        leave(paths_, &statement);
    }

    /// The present paths, given how `test` came out. A test of which branch won a race narrows
    /// the race. Any other adds `condition` with the test's text, unless that is left out.
    Paths assuming(const clang::Expr* test, bool holds, std::optional<Condition> condition) {
        if (!test)
            return paths_;
        Paths kept = paths_;
        for (Path& path : kept) {
            if (!path.narrow(test, holds, context_) && condition) {
                condition->text = spelling_.condition(test, holds);
                condition->has_the_wait = path.wait && contains(test, path.wait);
                path.conditions.push_back(*condition);
            }
        }
        std::erase_if(kept, std::mem_fn(&Path::is_ruled_out));
        return kept;
    }

    void walk_switch(const clang::SwitchStmt& statement) {
        walk(statement.getInit());
        walk(statement.getConditionVariableDeclStmt());
        walk(statement.getCond());
        switches_.push_back({&statement, std::exchange(paths_, {})});
        Paths outer_breaks = std::exchange(breaks_, {});
        walk(statement.getBody());

        bool is_complete = statement.isAllEnumCasesCovered();
        for (auto* each = statement.getSwitchCaseList(); each; each = each->getNextSwitchCase())
            is_complete = is_complete || llvm::isa<clang::DefaultStmt>(each);
        if (!is_complete)
            paths_ = joined(std::move(paths_), entering({}, true));
        paths_ = joined(std::move(paths_), std::exchange(breaks_, std::move(outer_breaks)));
        leave(paths_, &statement);
        switches_.pop_back();
    }

    void walk_case(const clang::SwitchCase& first) {
        std::vector<const clang::Expr*> matches;
        bool is_default = false;
        const clang::Stmt* code = &first;
        while (const auto* label = llvm::dyn_cast<clang::SwitchCase>(code)) {
            if (const auto* match = llvm::dyn_cast<clang::CaseStmt>(label))
                matches.push_back(match->getLHS());
            else
                is_default = true;
            code = label->getSubStmt();
        }
        paths_ = joined(std::move(paths_), entering(matches, is_default));
        walk(code);
    }

    /// The paths into the innermost switch at the cases `matches`, which may also be its default.
    Paths entering(const std::vector<const clang::Expr*>& matches, bool is_default) {
        const clang::SwitchStmt& statement = *switches_.back().statement;
        const clang::Expr* subject = statement.getCond();
        // The default is described by the cases that it is not.
        std::vector<const clang::Expr*> listed = matches;
        if (is_default) {
            listed.clear();
            for (auto* each = statement.getSwitchCaseList(); each; each = each->getNextSwitchCase())
                if (const auto* match = llvm::dyn_cast<clang::CaseStmt>(each))
                    if (!llvm::is_contained(matches, match->getLHS()))
                        listed.insert(listed.begin(), match->getLHS());
        }

        Paths kept = switches_.back().entry;
        for (Path& path : kept) {
            if (!path.narrow_to_cases(subject, listed, !is_default, context_) && !listed.empty()) {
                std::string text = spelling_.text(subject) + (is_default ? " is not " : " is ");
                for (const clang::Expr* match : listed)
                    text += (match == listed.front() ? "" : " or ") + spelling_.text(match);
                path.conditions.push_back(
                    {text, false, &statement, path.wait && contains(subject, path.wait)});
            }
        }
        std::erase_if(kept, std::mem_fn(&Path::is_ruled_out));
        return kept;
    }

    void walk_try(const clang::CXXTryStmt& attempt) {
        const bool is_reached = !paths_.empty();
        walk(attempt.getTryBlock());
        for (unsigned i = 0; is_reached && i < attempt.getNumHandlers(); ++i) {
            const clang::CXXCatchStmt& handler = *attempt.getHandler(i);
            const clang::QualType caught = handler.getCaughtType();
            const std::string type =
                caught.isNull() ? "..."
                                : caught.getNonReferenceType().getUnqualifiedType().getAsString(
                                      context_.getPrintingPolicy());
            Paths before = std::exchange(paths_, {{.conditions = {{.text = "catch " + type}}}});
            walk(handler.getHandlerBlock());
            paths_ = joined(std::move(before), paths_);
        }
    }

    bool walk_loop(const clang::Stmt& code) {
        if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(&code)) {
            walk(counted->getInit());
            repeat({.variable = counted->getConditionVariableDeclStmt(),
                    .test = counted->getCond(),
                    .body = counted->getBody(),
                    .step = counted->getInc(),
                    .counts = true});
        } else if (const auto* tested = llvm::dyn_cast<clang::WhileStmt>(&code)) {
            repeat({.variable = tested->getConditionVariableDeclStmt(),
                    .test = tested->getCond(),
                    .body = tested->getBody()});
        } else if (const auto* last = llvm::dyn_cast<clang::DoStmt>(&code)) {
            repeat({.test = last->getCond(), .body = last->getBody(), .tests_last = true});
        } else if (const auto* ranged = llvm::dyn_cast<clang::CXXForRangeStmt>(&code)) {
            walk(ranged->getInit());
            walk(ranged->getRangeInit());
            repeat({.body = ranged->getBody(), .counts = true, .over_range = true});
        } else {
            return false;
        }
        return true;
    }

    struct Loop {
        const clang::Stmt* variable = nullptr;
        const clang::Expr* test = nullptr;
        const clang::Stmt* body = nullptr;
        const clang::Stmt* step = nullptr;
        bool tests_last = false;
        /// Its test says little to a reader, and is not shown.
        bool counts = false;
        bool over_range = false;
    };

    void repeat(const Loop& loop) {
        bool always = true;
        const bool is_constant =
            loop.test ? loop.test->EvaluateAsBooleanCondition(always, context_) : !loop.over_range;
        Paths exits;
        const auto test = [&] {
            walk(loop.variable);
            walk(loop.test);
            if (!is_constant) {
                exits = assuming(loop.test, false,
                                 loop.counts ? std::nullopt
                                             : std::optional{Condition{.by_default = true}});
                paths_ = assuming(loop.test, true, std::nullopt);
            } else if (!always) {
                exits = std::exchange(paths_, {});
            }
        };

        const Paths entry = paths_;
        Paths outer_breaks = std::exchange(breaks_, {});
        Paths outer_continues = std::exchange(continues_, {});
        // The second lap starts from the entry and from wherever the first one ended, without the
        // tests that let the first one go on.
        for (int lap = 0; lap < 2; ++lap) {
            for (Path& path : paths_)
                if (llvm::none_of(entry, [&](auto& first) { return first.wait == path.wait; }))
                    std::erase_if(path.conditions, [](auto& each) { return !each.statement; });
            paths_ = joined(entry, paths_);
            breaks_.clear();
            if (!loop.tests_last)
                test();
            walk(loop.body);
            paths_ = joined(std::move(paths_), std::exchange(continues_, {}));
            walk(loop.step);
            if (loop.tests_last)
                test();
        }
        paths_ = std::move(exits);
        llvm::append_range(paths_, std::exchange(breaks_, std::move(outer_breaks)));
        continues_ = std::move(outer_continues);
    }

    bool walk_jump(const clang::Stmt& code) {
        if (llvm::isa<clang::BreakStmt, clang::ContinueStmt>(code)) {
            for (Path& path : paths_)
                for (Condition& condition : path.conditions)
                    condition.statement = nullptr;
            llvm::append_range(llvm::isa<clang::BreakStmt>(code) ? breaks_ : continues_, paths_);
            paths_.clear();
        } else if (llvm::isa<clang::GotoStmt>(code)) {
            paths_.clear();
        } else if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(&code)) {
            paths_.push_back({.conditions = {{.text = std::string{"goto "} + label->getName()}}});
            walk(label->getSubStmt());
        } else {
            return false;
        }
        return true;
    }

    const clang::ASTContext& context_;
    const Spelling& spelling_;
    Values& values_;
    Paths paths_{Path{}};
    Paths breaks_;
    Paths continues_;
    std::vector<Switch> switches_;
};

} // namespace

std::vector<Step> steps_of(Unit& unit, llvm::ArrayRef<const clang::Stmt*> code) {
    Flow flow{unit};
    for (const clang::Stmt* part : code)
        flow.walk(part);
    const auto steps = llvm::make_second_range(flow.steps);
    return {steps.begin(), steps.end()};
}

} // namespace costate::graph
