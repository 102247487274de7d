#include "graph/reader/bodies.hpp"

#include "graph/reader/flow.hpp"

#include <clang/AST/StmtCXX.h>

namespace costate::graph {
namespace {

/// Whether a function can change its caller's variable through a parameter of this type.
bool lends_for_writing(clang::QualType type) {
    if (!type->isLValueReferenceType() && !type->isPointerType())
        return false;
    const clang::QualType target = type->getPointeeType();
    return !target.isConstQualified() && !target->isFunctionType() &&
           !is_class(target, "Resumable");
}

/// The arguments that a function of the standard library may put other values in.
Arguments overwritten_by(const CallParts& call) {
    // An algorithm of `std::ranges` is an object.
    const auto* object = call.object && call.callee->getOverloadedOperator() == clang::OO_Call
                             ? llvm::dyn_cast<clang::DeclRefExpr>(bare(call.object))
                             : nullptr;
    const llvm::StringRef name = object && home_of(*object->getDecl()) == Home::standard
                                     ? identifier_of(object->getDecl())
                                     : call.name;
    const Arguments all = call.arguments;
    if (llvm::is_contained({"swap", "iter_swap", "swap_ranges", "exchange", "tie"}, name) ||
        name.ends_with("inserter"))
        return all;
    if (name.contains("copy") || llvm::is_contained({"move", "transform", "sample"}, name)) {
        // The source comes first, as a range or as two iterators.
        const bool two_iterators =
            all.size() > 2 && call.callee->getASTContext().hasSameUnqualifiedType(
                                  all[0]->getType(), all[1]->getType());
        return all.drop_front(two_iterators ? 2 : 1);
    }
    if (name.starts_with("fill") || name.starts_with("generate") || name.starts_with("replace"))
        return name == call.name && call.object ? Arguments{} : all.take_front();
    return {};
}

/// Notes what a function's code does, in whatever order: the values that it stores and passes, the
/// names that it gives `is_in`, and the lambdas and classes that it defines.
class Effects {
public:
    Effects(Unit& unit, Function& function)
        : unit_(unit), values_(unit.values), function_(function) {}

    void scan(const clang::Stmt* code) {
        if (!code || llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(code))
            return;
        if (const auto* body = llvm::dyn_cast<clang::CoroutineBodyStmt>(code))
            return scan(body->getBody());
        if (const auto* yield = llvm::dyn_cast<clang::CoyieldExpr>(code))
            return scan(yielded(*yield));
        if (const auto* await = llvm::dyn_cast<clang::CoawaitExpr>(code))
            return scan(await->getOperand());
        if (const auto* result = llvm::dyn_cast<clang::CoreturnStmt>(code)) {
            if (result->getOperand() && values_.carries(result->getOperand()->getType()))
                function_.handed_on.push_back(values_.of(result->getOperand()));
            return scan(result->getOperand());
        }
        if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(code)) {
            for (const clang::FunctionDecl* body : call_operators(*lambda->getLambdaClass()))
                unit_.symbols.function(*body);
            for (const clang::Expr* capture : lambda->capture_inits())
                scan(capture);
            return;
        }

        if (const auto* called = llvm::dyn_cast<clang::CallExpr>(code)) {
            scan_call(*called);
        } else if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(code)) {
            const Arguments arguments{made->getArgs(), made->getNumArgs()};
            const clang::CXXConstructorDecl& constructor = *made->getConstructor();
            if (home_of(constructor) == Home::game && !constructor.isImplicit() &&
                any_carries(arguments)) {
                values_.call(constructor, arguments, {});
                pass(&constructor, arguments);
            }
        } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(code)) {
            if (binary->getOpcode() == clang::BO_Assign && values_.carries(binary->getType()))
                store(binary->getLHS(), values_.of(binary->getRHS()));
        } else if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(code)) {
            if (values_.carries(list->getType()))
                values_.of(list);
        } else if (const auto* declared = llvm::dyn_cast<clang::DeclStmt>(code)) {
            for (const clang::Decl* declaration : declared->decls())
                scan_declaration(*declaration);
        }
        for (const clang::Stmt* child : code->children())
            scan(child);
    }

    void store(const clang::ValueDecl& target, const Value* value) {
        Variable& variable = values_.variable(target);
        variable.values.push_back(value);
        variable.assigned = true;
        function_.handed_on.push_back(value);
    }

    /// Whether the code scanned calls `spawn`, `go` or `push`.
    [[nodiscard]] bool starts_states() const { return starts_states_; }

private:
    void scan_declaration(const clang::Decl& declaration) {
        if (const auto* local = llvm::dyn_cast<clang::VarDecl>(&declaration))
            if (local->getInit() && values_.carries(local->getType()))
                function_.handed_on.push_back(values_.of(local->getInit()));
        if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration))
            for (const clang::CXXMethodDecl* method : record->methods())
                if (!method->isImplicit())
                    unit_.symbols.function(*method);
    }

    void scan_call(const clang::CallExpr& expression) {
        const CallParts call{expression};
        if (call.is_entry()) {
            starts_states_ = true;
            return;
        }
        if (call.home == Home::costate && call.name == "is_in")
            return note_query(call, unit_.spelling.place(expression.getExprLoc()));
        if (!any_carries(call.arguments))
            return;

        const bool assigns = call.callee && call.callee->getOverloadedOperator() == clang::OO_Equal;
        if (call.home == Home::game && !assigns) {
            if (values_.carries(expression.getType()))
                values_.of(&expression);
            else if (call.callee)
                values_.call(*call.callee, call.arguments, {});
            return pass(call.callee, call.arguments);
        }
        // These are followed as values.
        if ((call.name == "move" && call.arguments.size() == 1) || call.name == "forward" ||
            (call.home == Home::costate && !call.object && is_runnable(expression.getType())))
            return;

        const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
        for (const clang::Expr* argument : call.arguments) {
            if (!values_.carries(argument->getType()))
                continue;
            if (call.object && !method->isConst())
                store(call.object, values_.of(argument));
            else
                function_.handed_on.push_back(values_.of(argument));
        }
        for (const clang::Expr* argument : overwritten_by(call))
            if (values_.carries(argument->getType()))
                store(argument, values_.unknown());
    }

    void note_query(const CallParts& call, const Place& place) {
        std::vector<NameQuery>& queries = unit_.program.queries;
        if (!call.arguments.empty()) {
            for (const std::string& name : constant_strings(call.arguments.front()))
                queries.push_back({name, "is_in(\"" + name + "\")", place});
            return;
        }
        // A function that only passes a state on compiles here too, but never runs as one.
        const clang::TemplateArgument& given = call.callee->getTemplateSpecializationArgs()->get(0);
        if (given.getKind() != clang::TemplateArgument::Declaration)
            return;
        const Function& state = unit_.symbols.function(*given.getAsDecl()->getAsFunction());
        queries.push_back(
            {"::" + *state.run_time_names.begin(), "is_in<" + state.name + ">()", place});
    }

    void pass(const clang::FunctionDecl* callee, Arguments arguments) {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (!values_.carries(arguments[i]->getType()))
                continue;
            const bool declared = callee && i < callee->getNumParams();
            if (!declared || !callee->hasBody() || callee->isVirtualAsWritten())
                function_.handed_on.push_back(values_.of(arguments[i]));
            if (declared && lends_for_writing(callee->parameters()[i]->getType()))
                store(arguments[i], values_.unknown());
        }
    }

    /// A store into an element, or through a local reference, is a store into the whole variable.
    void store(const clang::Expr* target, const Value* value) {
        target = bare(target);
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(target)) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
            if (variable && variable->isLocalVarDecl() && variable->getInit() &&
                lends_for_writing(variable->getType()) &&
                !variable->getInit()->getSourceRange().fullyContains(name->getSourceRange()))
                store(variable->getInit(), value);
            return store(*name->getDecl(), value);
        }
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(target)) {
            if (home_of(*member->getMemberDecl()) == Home::game)
                return store(*member->getMemberDecl(), value);
            return store(member->getBase(), value);
        }
        if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(target))
            return store(element->getBase(), value);
        if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(target))
            return store(unary->getSubExpr(), value);
        if (const auto* called = llvm::dyn_cast<clang::CallExpr>(target)) {
            const CallParts call{*called};
            if (call.home != Home::game && (call.object || !call.arguments.empty()))
                return store(call.object ? call.object : call.arguments.front(), value);
        }
        function_.handed_on.push_back(value);
    }

    bool any_carries(Arguments arguments) {
        return llvm::any_of(arguments,
                            [&](auto* each) { return values_.carries(each->getType()); });
    }

    Unit& unit_;
    Values& values_;
    Function& function_;
    bool starts_states_ = false;
};

} // namespace

void read_initialiser(Unit& unit, const clang::ValueDecl& variable,
                      const clang::Expr* initialiser) {
    if (!initialiser || variable.isTemplated())
        return;
    const Place place = unit.spelling.place(variable.getLocation());
    const std::string name = unit.spelling.qualified_name(variable);
    Function& function = unit.program.functions["initialiser of " + name + " in " + place.file];
    if (std::exchange(function.defined, true))
        return;
    function.name = name;
    function.place = place;

    Effects effects{unit, function};
    effects.scan(initialiser);
    if (unit.values.carries(variable.getType()))
        function.handed_on = unit.values.variable(variable).values;
    if (effects.starts_states())
        function.steps = steps_of(unit, initialiser);
}

void read_body(Unit& unit, const clang::FunctionDecl& definition) {
    Function& function = unit.symbols.function(definition);
    Effects effects{unit, function};
    std::vector<const clang::Stmt*> code;
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition)) {
        for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
            if (!initialiser->isWritten())
                continue;
            code.push_back(initialiser->getInit());
            const clang::FieldDecl* field = initialiser->getAnyMember();
            if (field && unit.values.carries(field->getType()))
                effects.store(*field, unit.values.of(initialiser->getInit()));
        }
    }
    code.push_back(definition.getBody());
    for (const clang::Stmt* part : code)
        effects.scan(part);
    if (effects.starts_states() || unit.values.carries(definition.getReturnType()))
        function.steps = steps_of(unit, code);
}

} // namespace costate::graph
