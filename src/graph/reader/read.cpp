// Runs clang on each file, and finds the game's code in it.

#include "graph/reader/read.hpp"

#include "graph/failure.hpp"
#include "graph/reader/bodies.hpp"
#include "graph/reader/commands.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/Tooling.h>

#include <memory>
#include <set>

namespace costate::graph {
namespace {

/// Finds the game's functions and variables in one compiled file.
class FileReader : public clang::ASTConsumer {
public:
    explicit FileReader(Program& program) : program_(program) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getDiagnostics().hasErrorOccurred())
            return;
        Unit unit{context, program_};
        visit_members(unit, *context.getTranslationUnitDecl());
        while (const clang::FunctionDecl* definition = unit.symbols.next_body())
            read_body(unit, *definition);
    }

private:
    void visit_members(Unit& unit, const clang::DeclContext& scope) {
        for (const clang::Decl* member : scope.decls()) {
            // A function of a system header is read only if the game uses it to make a state.
            if (!member->isImplicit() && home_of(*member) == Home::game &&
                !unit.context.getSourceManager().isInSystemHeader(member->getLocation()))
                visit(unit, *member);
        }
    }

    void visit(Unit& unit, const clang::Decl& declaration) {
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
            const bool may_be_state = is_class(function->getReturnType(), "State");
            if (function->isTemplated() ? may_be_state && function->hasBody()
                                        : may_be_state || function->hasBody())
                unit.symbols.function(*function);
        } else if (const auto* generic =
                       llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
            visit_template(unit, *generic);
        } else if (const auto* family = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
            visit_template(unit, *family);
        } else if (const auto* ally = llvm::dyn_cast<clang::FriendDecl>(&declaration)) {
            if (ally->getFriendDecl() && ally->getFriendDecl()->getAsFunction())
                visit(unit, *ally->getFriendDecl());
        } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
            read_initialiser(unit, *variable, variable->getInit());
        } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration)) {
            read_initialiser(unit, *field, field->getInClassInitializer());
        } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::ExportDecl,
                             clang::CXXRecordDecl>(declaration)) {
            visit_members(unit, *llvm::cast<clang::DeclContext>(&declaration));
        }
    }

    template <class Template>
    void visit_template(Unit& unit, const Template& declaration) {
        visit(unit, *declaration.getTemplatedDecl());
        if (visited_templates_.insert(declaration.getCanonicalDecl()).second)
            for (const clang::Decl* instance : declaration.specializations())
                visit(unit, *instance);
    }

    Program& program_;
    llvm::DenseSet<const clang::Decl*> visited_templates_;
};

struct ConsumerFactory {
    // NOLINTNEXTLINE(readability-identifier-naming): clang looks this name up.
    std::unique_ptr<clang::ASTConsumer> newASTConsumer() {
        return std::make_unique<FileReader>(program);
    }

    Program& program;
};

} // namespace

void read(const Sources& sources, Program& program) {
    const Commands commands{sources};
    ConsumerFactory factory{program};
    // Sorted, so that their order on the command line changes nothing. They go one by one, as a
    // tool that is given several prints its progress.
    for (const std::string& file : std::set(sources.files.begin(), sources.files.end())) {
        clang::tooling::ClangTool tool{commands, file};
        tool.setPrintErrorMessage(false);
        // With no printer of its own, the tool prints an error in the flags but does not fail.
        const auto style = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
        clang::TextDiagnosticPrinter printer{llvm::errs(), style.get()};
        tool.setDiagnosticConsumer(&printer);
        if (tool.run(clang::tooling::newFrontendActionFactory(&factory).get()) != 0)
            throw Failure("'" + file +
                          "' does not compile. If it does in the game, give the build folder with "
                          "-p, or the compiler flags after --");
    }
}

} // namespace costate::graph
