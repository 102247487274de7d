// Runs clang on each file.

#include "graph/reader/read.hpp"

#include "graph/failure.hpp"
#include "graph/reader/commands.hpp"
#include "graph/reader/declarations.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Tooling/Tooling.h>

#include <memory>
#include <set>

namespace costate::graph {
namespace {

class Consumer : public clang::ASTConsumer {
public:
    explicit Consumer(Program& program) : program_(program) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (!context.getDiagnostics().hasErrorOccurred())
            read_declarations(context, program_);
    }

private:
    Program& program_;
};

struct ConsumerFactory {
    // NOLINTNEXTLINE(readability-identifier-naming): clang looks this name up.
    std::unique_ptr<clang::ASTConsumer> newASTConsumer() {
        return std::make_unique<Consumer>(program);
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
