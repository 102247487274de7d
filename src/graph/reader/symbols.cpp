#include "graph/reader/symbols.hpp"

#include "graph/reader/types.hpp"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

namespace costate::graph {

Symbols::Symbols(clang::ASTContext& context, const Spelling& spelling, Program& program)
    : sources_(context.getSourceManager()), spelling_(spelling), program_(program),
      mangler_(context) {}

Function& Symbols::function(const clang::FunctionDecl& declaration) {
    const clang::FunctionDecl& first = *declaration.getCanonicalDecl();
    if (Function* known = functions_.lookup(&first))
        return *known;

    const std::string name =
        first.isTemplated() ? spelling_.qualified_name(first) + "(" + spelling_.parameters(first)
                            : mangler_.getName(&first);
    const auto [entry, is_new] = program_.functions.try_emplace(name + origin(first));
    Function& function = entry->second;
    functions_[&first] = &function;

    const clang::FunctionDecl* definition = nullptr;
    if (!function.defined && first.hasBody(definition)) {
        describe(*definition, function);
        function.defined = true;
        function.coroutine = llvm::isa_and_nonnull<clang::CoroutineBodyStmt>(definition->getBody());
        if (!function.pattern)
            unread_.insert({{function.place.file, function.place.line}, definition});
    } else if (is_new) {
        describe(first, function);
    }

    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&first);
    if (is_new && method && !function.pattern) {
        for (const clang::CXXMethodDecl* overridden : method->overridden_methods()) {
            this->function(*overridden).overriders.push_back(&function);
            function.called_indirectly = true;
        }
    }
    return function;
}

void Symbols::describe(const clang::FunctionDecl& declaration, Function& function) const {
    const clang::QualType result = declaration.getReturnType();
    function.name = spelling_.qualified_name(declaration);
    function.plain_name = declaration.getOverloadedOperator() == clang::OO_Call
                              ? "lambda"
                              : declaration.getNameAsString();
    function.run_time_names = {Spelling::scopes(declaration, false) + function.plain_name,
                               Spelling::scopes(declaration, true) + function.plain_name};
    function.parameters = spelling_.parameters(declaration);
    function.character = spelling_.character(declaration);
    // An instance stands where its template is defined, wherever that was first declared.
    const clang::FunctionDecl* pattern = declaration.getTemplateInstantiationPattern();
    function.place = spelling_.place((pattern ? *pattern : declaration).getLocation());
    function.result = result->isReferenceType()   ? Function::Result::other
                      : is_class(result, "State") ? Function::Result::state
                      : is_class(result, "Task")  ? Function::Result::task
                                                  : Function::Result::other;
    function.pure = declaration.isPureVirtual();
    function.pattern = declaration.isTemplated();
}

Variable& Symbols::variable(const clang::ValueDecl& declaration) {
    const auto& first = *llvm::cast<clang::ValueDecl>(declaration.getCanonicalDecl());
    Variable*& known = variables_[&first];
    if (known)
        return *known;

    const auto* plain = llvm::dyn_cast<clang::VarDecl>(&first);
    if (plain && plain->isLocalVarDeclOrParm() && !plain->hasExternalStorage()) {
        known = &program_.locals.emplace_back();
    } else {
        known = &program_.fields_and_globals[spelling_.qualified_name(first) + origin(first)];
        known->open = !first.getType().isConstant(first.getASTContext()) &&
                      !is_class(first.getType(), "Resumable");
    }
    return *known;
}

const clang::FunctionDecl* Symbols::next_body() {
    return unread_.empty() ? nullptr : unread_.extract(unread_.begin()).mapped();
}

std::string Symbols::origin(const clang::NamedDecl& declaration) const {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (declaration.isExternallyVisible() && !(function && function->isMain()))
        return {};
    // An instance may be private to this file through its arguments, though a header defines it.
    const Place place =
        spelling_.place(function && function->isTemplateInstantiation()
                            ? sources_.getLocForStartOfFile(sources_.getMainFileID())
                            : declaration.getLocation());
    return " in " + place.file + ":" + std::to_string(place.line);
}

} // namespace costate::graph
