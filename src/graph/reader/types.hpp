#pragma once

// Tells costate's and the standard library's declarations from a game's.

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Type.h>

#include <vector>

namespace costate::graph {

enum class Home { game, costate, standard };

Home home_of(const clang::Decl& declaration);

/// Its identifier; empty for an operator, a constructor or what has no name.
llvm::StringRef identifier_of(const clang::NamedDecl* declaration);

/// Whether `type` is the class `name` of `home`, or a reference to it.
bool is_class(clang::QualType type, llvm::StringRef name, Home home = Home::costate);

/// Whether it is a state, a task, an `exit_to`, a `Resumable` or one of costate's waits.
bool is_runnable(clang::QualType type);

/// The `operator()`s of a class. Those of a template are the instances that have a body.
std::vector<const clang::FunctionDecl*> call_operators(const clang::CXXRecordDecl& record);

/// Whether calling a function, a pointer to one or an object of this type gives `void`.
bool returns_nothing(clang::QualType callable);

/// Knows which types are worth following.
class Carriers {
public:
    /// Whether a value of `type` is runnable, or may hold, point to or return something that is.
    bool has(clang::QualType type);

    /// Whether it `has` what a `co_await` of a value of `type` gives.
    bool has_result_of(clang::QualType type);

private:
    bool work_out(clang::QualType type);
    bool has(llvm::ArrayRef<clang::TemplateArgument> arguments);

    llvm::DenseMap<const clang::Type*, bool> known_;
};

} // namespace costate::graph
