#include "graph/reader/declarations.hpp"

#include "graph/reader/effects.hpp"
#include "graph/reader/flow.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace costate::graph {
namespace {

class FileReader {
public:
    FileReader(clang::ASTContext& context, Program& program)
        : context_(context), program_(program), spelling_(context, program.abridged),
          symbols_(context, spelling_, program), values_(spelling_, symbols_, program) {}

    void read() {
        visit_members(*context_.getTranslationUnitDecl());
        while (const clang::FunctionDecl* definition = symbols_.next_body())
            read_body(*definition);
    }

private:
    void visit_members(const clang::DeclContext& scope) {
        for (const clang::Decl* member : scope.decls()) {
            // A function of a system header is read only if the game uses it to make a state.
            if (!member->isImplicit() && home_of(*member) == Home::game &&
                !context_.getSourceManager().isInSystemHeader(member->getLocation()))
                visit(*member);
        }
    }

    void visit(const clang::Decl& declaration) {
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
            const bool may_be_state = is_costate(function->getReturnType(), "State");
            if (function->isTemplated() ? may_be_state && function->hasBody()
                                        : may_be_state || function->hasBody())
                symbols_.function(*function);
        } else if (const auto* generic =
                       llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
            visit_template(*generic);
        } else if (const auto* family = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
            visit_template(*family);
        } else if (const auto* ally = llvm::dyn_cast<clang::FriendDecl>(&declaration)) {
            if (ally->getFriendDecl() && ally->getFriendDecl()->getAsFunction())
                visit(*ally->getFriendDecl());
        } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
            read_initialiser(*variable, variable->getInit());
        } else if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(&declaration)) {
            read_initialiser(*field, field->getInClassInitializer());
        } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::ExportDecl,
                             clang::CXXRecordDecl>(declaration)) {
            visit_members(*llvm::cast<clang::DeclContext>(&declaration));
        }
    }

    template <class Template>
    void visit_template(const Template& declaration) {
        visit(*declaration.getTemplatedDecl());
        if (visited_templates_.insert(declaration.getCanonicalDecl()).second)
            for (const clang::Decl* instance : declaration.specializations())
                visit(*instance);
    }

    /// An initialiser can start a state, so it is read as a function of the variable's name.
    void read_initialiser(const clang::ValueDecl& variable, const clang::Expr* initialiser) {
        if (!initialiser || variable.isTemplated())
            return;
        const Place place = spelling_.place(variable.getLocation());
        const std::string name = spelling_.qualified_name(variable);
        Function& function = program_.functions["initialiser of " + name + " in " + place.file];
        if (std::exchange(function.defined, true))
            return;
        function.name = name;
        function.plain_name = variable.getNameAsString();
        function.place = place;

        Effects effects{spelling_, symbols_, values_, program_, function};
        effects.scan(initialiser);
        if (values_.carries(variable.getType()))
            function.handed_on = values_.variable(variable).values;
        if (effects.starts_states())
            function.steps = steps_of({initialiser}, context_, spelling_, values_);
    }

    void read_body(const clang::FunctionDecl& definition) {
        Function& function = symbols_.function(definition);
        Effects effects{spelling_, symbols_, values_, program_, function};
        std::vector<const clang::Stmt*> code;
        if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&definition)) {
            for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
                if (!initialiser->isWritten())
                    continue;
                code.push_back(initialiser->getInit());
                const clang::FieldDecl* field = initialiser->getAnyMember();
                if (field && values_.carries(field->getType()))
                    effects.store(*field, values_.of(initialiser->getInit()));
            }
        }
        code.push_back(definition.getBody());
        for (const clang::Stmt* part : code)
            effects.scan(part);
        if (effects.starts_states() || values_.carries(definition.getReturnType()))
            function.steps = steps_of(code, context_, spelling_, values_);
    }

    clang::ASTContext& context_;
    Program& program_;
    Spelling spelling_;
    Symbols symbols_;
    Values values_;
    llvm::DenseSet<const clang::Decl*> visited_templates_;
};

} // namespace

void read_declarations(clang::ASTContext& context, Program& program) {
    FileReader{context, program}.read();
}

} // namespace costate::graph
