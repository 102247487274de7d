#include "graph/reader/values.hpp"

#include <utility>

namespace costate::graph {
namespace {

/// The function that `expression` names, with or without `&`.
const clang::FunctionDecl* named_function(const clang::Expr* expression) {
    expression = bare(expression);
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression))
        return unary->getOpcode() == clang::UO_AddrOf ? named_function(unary->getSubExpr())
                                                      : nullptr;
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression);
    return name ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr;
}

bool may_be_overridden(const clang::FunctionDecl& function) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    return method && method->isVirtual() && !method->hasAttr<clang::FinalAttr>() &&
           !method->getParent()->isEffectivelyFinal();
}

} // namespace

CallParts::CallParts(const clang::CallExpr& call)
    : callee(call.getDirectCallee()), arguments(call.getArgs(), call.getNumArgs()),
      name(identifier_of(callee)) {
    if (callee)
        home = home_of(*callee);
    if (const auto* member = llvm::dyn_cast<clang::CXXMemberCallExpr>(&call)) {
        object = member->getImplicitObjectArgument();
    } else if (llvm::isa<clang::CXXOperatorCallExpr>(call) &&
               llvm::isa_and_nonnull<clang::CXXMethodDecl>(callee)) {
        object = arguments.front();
        arguments = arguments.drop_front();
    }
}

bool CallParts::is_entry() const {
    if (home != Home::costate || !object || arguments.empty())
        return false;
    const auto owner = identifier_of(llvm::cast<clang::CXXMethodDecl>(callee)->getParent());
    return (owner == "Scheduler" && name == "spawn") ||
           (owner == "Machine" && (name == "go" || name == "push"));
}

Values::Values(const Spelling& spelling, Symbols& symbols, Program& program)
    : spelling_(spelling), symbols_(symbols), program_(program), unknown_(add({})) {}

const Value* Values::add(Value value) {
    return &program_.values.emplace_back(std::move(value));
}

const Value* Values::of(const clang::Expr* expression) {
    expression = bare(expression);
    if (const Value* known = turned_.lookup(expression))
        return known;
    Value value = carries(expression->getType()) ? turn(expression) : Value{};
    if (llvm::isa<clang::CXXNullPtrLiteralExpr, clang::ImplicitValueInitExpr>(expression))
        value.kind = Value::Kind::any_of;
    else if (value.text.empty() && !llvm::isa<clang::InitListExpr>(expression))
        value.text = spelling_.text(expression);
    value.gives_state = carriers_.has_result_of(expression->getType());
    return turned_[expression] = add(std::move(value));
}

const Value* Values::awaited(const clang::Expr* expression) {
    const clang::QualType type = expression->getType();
    if (is_runnable(type))
        return of(expression);
    const bool timer = is_class(type, "duration", Home::standard);
    return add({.kind = Value::Kind::wait,
                .text = (timer ? "after " : "") + spelling_.text(expression->IgnoreParens()),
                .cause = timer                       ? "after"
                         : is_class(type, "Mailbox") ? "mailbox"
                                                     : "signal",
                .gives_state = carriers_.has_result_of(type)});
}

const Value* Values::started(const CallParts& call) {
    const auto* first = call.callee->getParamDecl(0)->getType()->getAsCXXRecordDecl();
    const bool named = identifier_of(first) == "basic_string_view";
    return successor(call.arguments.drop_front(named ? 1 : 0));
}

Variable& Values::variable(const clang::ValueDecl& declaration) {
    Variable& variable = symbols_.variable(declaration);
    if (variable.initialised)
        return variable;

    const clang::Expr* initialiser = nullptr;
    if (const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(&declaration)) {
        const auto* owner = llvm::dyn_cast<clang::FunctionDecl>(parameter->getDeclContext());
        variable.initialised = true;
        variable.values.push_back(owner ? add({.kind = Value::Kind::parameter,
                                               .function = &symbols_.function(*owner),
                                               .index = parameter->getFunctionScopeIndex()})
                                        : unknown_);
    } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration)) {
        initialiser = field->getInClassInitializer();
    } else if (const auto* plain = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
        initialiser = plain->getAnyInitializer();
    }
    if (initialiser) {
        variable.initialised = true;
        const Value* first = of(initialiser);
        variable.values.push_back(first);
    }
    return variable;
}

Value Values::turn(const clang::Expr* expression) {
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression))
        return turn_name(*name->getDecl());
    if (const auto* called = llvm::dyn_cast<clang::CallExpr>(expression))
        return turn_call(*called);
    if (const auto* await = llvm::dyn_cast<clang::CoawaitExpr>(expression))
        return {.kind = Value::Kind::result, .parts = {awaited(await->getOperand())}};
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression)) {
        const clang::ValueDecl& field = *member->getMemberDecl();
        if (!llvm::isa<clang::FieldDecl>(field))
            return turn_name(field);
        if (home_of(field) != Home::game)
            return any_of(member->getBase());
        return {.kind = Value::Kind::member,
                .parts = {of(member->getBase())},
                .variable = &variable(field)};
    }
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
        const auto branch = [&](bool holds, const clang::Expr* result) {
            return add({.kind = Value::Kind::guarded,
                        .text = spelling_.condition(choice->getCond(), holds),
                        .parts = {of(result)}});
        };
        return {
            .kind = Value::Kind::any_of,
            .parts = {branch(true, choice->getTrueExpr()), branch(false, choice->getFalseExpr())}};
    }
    if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(expression)) {
        Value any{.kind = Value::Kind::any_of, .text = "lambda"};
        for (const clang::FunctionDecl* body : call_operators(*lambda->getLambdaClass()))
            any.parts.push_back(add(turn_name(*body)));
        return any;
    }
    if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(expression)) {
        const clang::CXXConstructorDecl& constructor = *made->getConstructor();
        if (home_of(constructor) == Home::game && !constructor.isCopyOrMoveConstructor())
            return {};
        return any_of({made->getArgs(), made->getNumArgs()});
    }
    if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(expression))
        return turn_list(*list, list->inits());
    if (const auto* list = llvm::dyn_cast<clang::CXXParenListInitExpr>(expression))
        return turn_list(*list, list->getInitExprs());
    if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(expression))
        return any_of(element->getBase());
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression))
        return any_of(unary->getSubExpr());
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression))
        if (!binary->isPtrMemOp())
            return any_of({binary->getLHS(), binary->getRHS()});
    return {};
}

Value Values::turn_name(const clang::ValueDecl& declaration) {
    if (const auto* binding = llvm::dyn_cast<clang::BindingDecl>(&declaration))
        return binding->getBinding() ? any_of(binding->getBinding()) : Value{};
    if (const auto* named = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
        if (home_of(*named) != Home::game)
            return {};
        Function& function = symbols_.function(*named);
        function.called_indirectly = true;
        return {.kind = may_be_overridden(*named) ? Value::Kind::dispatch : Value::Kind::function,
                .function = &function};
    }
    return {.kind = Value::Kind::variable, .variable = &variable(declaration)};
}

Value Values::turn_list(const clang::Expr& list, Arguments elements) {
    const clang::CXXRecordDecl* record = list.getType()->getAsCXXRecordDecl();
    const auto* braces = llvm::dyn_cast<clang::InitListExpr>(&list);
    if (!record || home_of(*record) != Home::game || record->isUnion() ||
        (braces && braces->isSemanticForm() && braces->isTransparent()))
        return any_of(elements);

    Value value{.kind = Value::Kind::record};
    std::size_t next = record->getNumBases();
    for (const clang::FieldDecl* field : record->fields()) {
        if (field->isUnnamedBitField())
            continue;
        const clang::Expr* element = next < elements.size() ? elements[next++] : nullptr;
        if (!element || !carries(field->getType()))
            continue;
        Variable& of_all_objects = variable(*field);
        value.fields.push_back(&of_all_objects);
        value.parts.push_back(of(element));
        of_all_objects.values.push_back(value.parts.back());
    }
    return value;
}

Value Values::turn_call(const clang::CallExpr& expression) {
    const CallParts parts{expression};
    const auto just = [](const Value* value) {
        return Value{.kind = Value::Kind::any_of, .parts = {value}};
    };
    const clang::Expr* callee = bare(expression.getCallee());
    const std::string text = spelling_.text(&expression);
    if (!parts.callee) {
        const auto* through = llvm::dyn_cast<clang::BinaryOperator>(callee);
        const bool of_member = through && through->isPtrMemOp();
        return just(call(of(of_member ? through->getRHS() : callee), parts.arguments, text));
    }

    if (parts.home == Home::game) {
        const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(parts.callee);
        if (llvm::isa<clang::CXXConversionDecl>(parts.callee) && method->getParent()->isLambda())
            return any_of(parts.object);
        const auto* member = llvm::dyn_cast<clang::MemberExpr>(callee);
        if (may_be_overridden(*parts.callee) && !(member && member->hasQualifier()))
            return just(call(add(turn_name(*parts.callee)), parts.arguments, text));
        return just(call(*parts.callee, parts.arguments, text));
    }

    const clang::QualType result = expression.getType();
    if (parts.home == Home::costate && expression.isPRValue() && is_runnable(result) &&
        !is_class(result, "State") && !is_class(result, "Task"))
        return turn_wait(parts, expression);
    if (parts.object && parts.callee->getOverloadedOperator() == clang::OO_Call)
        return just(call(of(parts.object), parts.arguments, text));
    if (parts.name == "invoke" && !parts.arguments.empty())
        return just(invoke(parts.arguments.front(), parts.arguments.drop_front()));
    if (parts.name == "apply" || parts.name == "visit")
        return just(call(of(parts.arguments.front()), {}, text));

    // Any other function of a library gives back what it was given, as std::move and front do.
    std::vector<const clang::Expr*> given = parts.arguments;
    if (parts.object)
        given.push_back(parts.object);
    const Value any = any_of(given);
    return any.parts.empty() ? Value{} : any;
}

Value Values::turn_wait(const CallParts& call, const clang::CallExpr& expression) {
    const Arguments arguments = call.arguments;
    Value value{.kind = Value::Kind::wait, .cause = call.name.str()};
    if (call.name == "exit_to") {
        value.kind = Value::Kind::exit;
        value.parts = {of(arguments[0])};
    } else if (call.name == "on") {
        value.kind = Value::Kind::on;
        const Value* wait = awaited(arguments[0]);
        const Value* result =
            wait->gives_state ? add({.kind = Value::Kind::result, .parts = {wait}}) : nullptr;
        value.parts = {wait, successor(arguments.drop_front(), result)};
    } else if (call.name == "within") {
        value.kind = Value::Kind::race;
        value.parts = {awaited(arguments[1]), awaited(arguments[0])};
    } else if (call.name == "race" || call.name == "all") {
        value.kind = call.name == "race" ? Value::Kind::race : Value::Kind::all;
        value.of_vector = identifier_of(arguments[0]->getType()->getAsCXXRecordDecl()) == "vector";
        for (const clang::Expr* branch : arguments)
            value.parts.push_back(value.of_vector ? of(branch) : awaited(branch));
    } else if (call.name == "each_frame") {
        return turn_each_frame(call, expression.getType());
    } else if (call.name == "never" || call.name == "mute") {
        value.kind = Value::Kind::endless;
    } else if (!call.object && (call.name == "until" || call.name == "over")) {
        const std::size_t labels = arguments.size() - (call.name == "until" ? 1 : 2);
        value.text = call.name.str() + " " + spelling_.predicate(arguments[labels]);
        if (labels > 0)
            value.label = llvm::join(constant_strings(arguments[0]), " or ");
    } else if (call.object && (call.name == "when" || call.name == "until")) {
        value.text = spelling_.text(call.object) + " " + call.name.str() + " " +
                     spelling_.predicate(arguments.back());
        value.cause.clear();
    } else {
        value.text = spelling_.text(&expression);
    }
    return value;
}

Value Values::turn_each_frame(const CallParts& call, clang::QualType type) {
    const clang::Expr* update = call.arguments.back();
    if (returns_nothing(update->getType()))
        return {.kind = Value::Kind::endless};
    Value value{.kind = Value::Kind::wait, .text = "each_frame", .cause = "each_frame"};
    // A whole body is too long to show.
    if (const std::string text = spelling_.predicate(update); !text.starts_with('{'))
        value.text += " " + text;
    if (call.arguments.size() > 1)
        value.label = llvm::join(constant_strings(call.arguments.front()), " or ");
    if (carriers_.has_result_of(type))
        value.parts = {invoke(update, {})};
    return value;
}

Value Values::any_of(Arguments expressions) {
    Value any{.kind = Value::Kind::any_of};
    for (const clang::Expr* expression : expressions) {
        if (!expression || !carries(expression->getType()))
            continue;
        // A function object that is put in a std::function is its operator from then on.
        const clang::CXXRecordDecl* record = expression->getType()->getAsCXXRecordDecl();
        const std::size_t before = any.parts.size();
        if (record && home_of(*record) == Home::game)
            for (const clang::FunctionDecl* body : call_operators(*record))
                if (carries(body->getType()))
                    any.parts.push_back(add(turn_name(*body)));
        if (any.parts.size() == before)
            any.parts.push_back(of(expression));
    }
    return any;
}

const Value* Values::successor(Arguments arguments, const Value* last) {
    return is_runnable(arguments.front()->getType())
               ? of(arguments.front())
               : invoke(arguments.front(), arguments.drop_front(), last);
}

const Value* Values::invoke(const clang::Expr* callable, Arguments arguments, const Value* last) {
    const std::string text = spelling_.text(callable);
    if (callable->getType()->isMemberPointerType() && !arguments.empty())
        arguments = arguments.drop_front();
    const clang::FunctionDecl* named = named_function(callable);
    if (named && home_of(*named) == Home::game && !may_be_overridden(*named))
        return call(*named, arguments, text, last);

    const clang::CXXRecordDecl* record = callable->getType()->getAsCXXRecordDecl();
    if (!record || home_of(*record) != Home::game)
        return call(of(callable), arguments, text, last);
    Value any{.kind = Value::Kind::any_of, .text = text};
    for (const clang::FunctionDecl* body : call_operators(*record))
        any.parts.push_back(call(*body, arguments, text, last));
    return add(std::move(any));
}

const Value* Values::call(const clang::FunctionDecl& callee, Arguments arguments, std::string text,
                          const Value* last) {
    Function& function = symbols_.function(callee);
    const Value* made = call(add({.kind = Value::Kind::function, .function = &function}), arguments,
                             std::move(text), last);
    function.calls.push_back(made);
    return made;
}

const Value* Values::call(const Value* callee, Arguments arguments, std::string text,
                          const Value* last) {
    Value value{.kind = Value::Kind::call, .text = std::move(text), .parts = {callee}};
    for (const clang::Expr* argument : arguments)
        value.parts.push_back(carries(argument->getType()) ? of(argument) : unknown_);
    if (last)
        value.parts.push_back(last);
    return add(std::move(value));
}

} // namespace costate::graph
