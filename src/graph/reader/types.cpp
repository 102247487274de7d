#include "graph/reader/types.hpp"

#include <clang/AST/DeclTemplate.h>

namespace costate::graph {
namespace {

const clang::CXXRecordDecl* class_of(clang::QualType type) {
    return type.isNull() ? nullptr : type.getNonReferenceType()->getAsCXXRecordDecl();
}

} // namespace

Home home_of(const clang::Decl& declaration) {
    llvm::StringRef outermost;
    for (const auto* scope = declaration.getDeclContext(); scope; scope = scope->getParent())
        if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
            outermost = space->getName();
    if (outermost == "costate")
        return Home::costate;
    return outermost == "std" || outermost.starts_with("__") ? Home::standard : Home::game;
}

llvm::StringRef identifier_of(const clang::NamedDecl* declaration) {
    return declaration && declaration->getIdentifier() ? declaration->getName() : "";
}

bool is_class(clang::QualType type, llvm::StringRef name, Home home) {
    const auto* record = class_of(type);
    return identifier_of(record) == name && home_of(*record) == home;
}

bool is_runnable(clang::QualType type) {
    const auto* record = class_of(type);
    if (!record || home_of(*record) != Home::costate)
        return false;
    if (llvm::is_contained({"State", "Task", "Exit", "Resumable", "Wait", "Plan"},
                           identifier_of(record)))
        return true;
    return record->hasDefinition() &&
           llvm::any_of(record->bases(), [](auto& base) { return is_runnable(base.getType()); });
}

std::vector<const clang::FunctionDecl*> call_operators(const clang::CXXRecordDecl& record) {
    std::vector<const clang::FunctionDecl*> found;
    for (const clang::Decl* member : record.decls()) {
        const clang::FunctionDecl* function = member->getAsFunction();
        if (!function || function->getOverloadedOperator() != clang::OO_Call)
            continue;
        if (const auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(member)) {
            for (const clang::FunctionDecl* instance : generic->specializations())
                if (instance->hasBody())
                    found.push_back(instance);
        } else {
            found.push_back(function);
        }
    }
    return found;
}

bool returns_nothing(clang::QualType callable) {
    if (!callable->getPointeeType().isNull())
        return returns_nothing(callable->getPointeeType());
    if (const auto* function = callable->getAs<clang::FunctionType>())
        return function->getReturnType()->isVoidType();
    const auto* record = class_of(callable);
    if (!record || !record->hasDefinition())
        return false;
    const auto calls = call_operators(*record->getDefinition());
    if (calls.empty())
        return llvm::any_of(record->bases(),
                            [](auto& base) { return returns_nothing(base.getType()); });
    return llvm::all_of(calls, [](auto* call) { return returns_nothing(call->getType()); });
}

bool Carriers::has(clang::QualType type) {
    if (type.isNull())
        return false;
    type = type.getCanonicalType();
    // The first answer stands in while a class that refers to itself is worked out.
    const auto [entry, is_new] = known_.try_emplace(type.getTypePtr(), false);
    if (!is_new)
        return entry->second;
    const bool carries = work_out(type);
    known_[type.getTypePtr()] = carries;
    return carries;
}

bool Carriers::has_result_of(clang::QualType type) {
    if (!is_runnable(type))
        return has(type);
    const clang::CXXRecordDecl* record = class_of(type);
    const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
    if (instance && is_class(type, "Task"))
        return has(instance->getTemplateArgs().asArray());
    if (!record->hasDefinition())
        return true;
    for (const clang::Decl* member : record->getDefinition()->decls()) {
        const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(member);
        if (identifier_of(alias) == "Result")
            return has(alias->getUnderlyingType());
    }
    return llvm::any_of(record->bases(), [&](auto& base) { return has_result_of(base.getType()); });
}

bool Carriers::work_out(clang::QualType type) {
    if (!type->getPointeeType().isNull())
        return has(type->getPointeeType());
    if (const auto* array = type->getAsArrayTypeUnsafe())
        return has(array->getElementType());
    if (const auto* function = type->getAs<clang::FunctionType>())
        return has(function->getReturnType());

    const auto* record = class_of(type);
    if (!record)
        return false;
    if (is_runnable(type))
        return true;
    if (home_of(*record) != Home::game) {
        const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
        return instance && has(instance->getTemplateArgs().asArray());
    }
    record = record->getDefinition();
    if (!record)
        return false;
    if (llvm::any_of(call_operators(*record), [&](auto* call) { return has(call->getType()); }))
        return true;
    return !record->isLambda() &&
           (llvm::any_of(record->fields(), [&](auto* field) { return has(field->getType()); }) ||
            llvm::any_of(record->bases(), [&](auto& base) { return has(base.getType()); }));
}

bool Carriers::has(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    return llvm::any_of(arguments, [&](const clang::TemplateArgument& argument) {
        if (argument.getKind() == clang::TemplateArgument::Pack)
            return has(argument.pack_elements());
        return argument.getKind() == clang::TemplateArgument::Type && has(argument.getAsType());
    });
}

} // namespace costate::graph
