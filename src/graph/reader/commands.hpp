#pragma once

#include "graph/reader/read.hpp"

#include <clang/Tooling/CompilationDatabase.h>

#include <memory>
#include <vector>

namespace costate::graph {

/// How clang is to compile each of the sources.
class Commands : public clang::tooling::CompilationDatabase {
public:
    /// A `Failure` if the build folder has no commands.
    explicit Commands(const Sources& sources);

    [[nodiscard]] std::vector<clang::tooling::CompileCommand>
    getCompileCommands(llvm::StringRef file) const override;

private:
    [[nodiscard]] std::vector<clang::tooling::CompileCommand>
    from_build(llvm::StringRef file) const;

    std::unique_ptr<clang::tooling::CompilationDatabase> build_;
    std::vector<std::string> extra_flags_;
};

} // namespace costate::graph
