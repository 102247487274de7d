#include "graph/reader/commands.hpp"

#include "graph/failure.hpp"
#include "graph/reader/flags.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace costate::graph {
namespace {

namespace tooling = clang::tooling;

std::unique_ptr<tooling::CompilationDatabase> database_for(const Sources& sources) {
    std::string problem;
    if (!sources.build_folder.empty()) {
        auto found = tooling::CompilationDatabase::loadFromDirectory(sources.build_folder, problem);
        if (!found || found->getAllFiles().empty())
            throw Failure("there is no usable compile_commands.json in '" + sources.build_folder +
                          "'. Configure that folder with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
        return found;
    }
    if (!sources.flags) {
        const std::string& first = sources.files.front();
        if (auto found = tooling::CompilationDatabase::autoDetectFromSource(first, problem))
            return found;
    }
    return std::make_unique<tooling::FixedCompilationDatabase>(".", std::vector<std::string>{});
}

/// CMake gives g++ these, and clang refuses them.
bool is_for_gcc_only(const std::string& flag) {
    return flag == "-fcoroutines" || flag == "-fmodules-ts" ||
           flag.starts_with("-fmodule-mapper=") || flag.starts_with("-fdeps-");
}

} // namespace

Commands::Commands(const Sources& sources)
    : build_(database_for(sources)),
      extra_flags_(sources.flags.value_or(std::vector<std::string>{})) {}

std::vector<tooling::CompileCommand> Commands::getCompileCommands(llvm::StringRef file) const {
    std::vector<tooling::CompileCommand> commands = from_build(file);
    for (tooling::CompileCommand& command : commands) {
        std::vector<std::string>& flags = command.CommandLine;
        flags = usable_flags(command);
        // The game's own flags come later, and so win. Warnings are its compiler's business.
        flags.insert(flags.begin() + 1,
                     {"-xc++", "-std=c++20", "-w", "-resource-dir=" COSTATE_CLANG_RESOURCES});
        llvm::append_range(flags, extra_flags_);
        std::erase_if(flags, is_for_gcc_only);
        flags.push_back(command.Filename);
    }
    return commands;
}

/// CMake lists only the unity files of a unity build. So a file that is not listed takes the flags
/// of the one that includes it, or else another file of its folder. Failing that, clang guesses.
std::vector<tooling::CompileCommand> Commands::from_build(llvm::StringRef file) const {
    std::vector<tooling::CompileCommand> own = build_->getCompileCommands(file);
    if (!own.empty() && own.front().Heuristic.empty())
        return own;
    llvm::SmallString<256> path = file;
    llvm::sys::path::remove_dots(path, true);
    for (const std::string& wanted :
         {'"' + path.str().str() + '"', '"' + llvm::sys::path::parent_path(path).str() + '/'}) {
        for (const std::string& unit : build_->getAllFiles()) {
            if (!llvm::sys::path::filename(unit).starts_with("unity_"))
                continue;
            const auto text = llvm::MemoryBuffer::getFile(unit);
            if (text && (*text)->getBuffer().contains(wanted))
                return {tooling::transferCompileCommand(build_->getCompileCommands(unit).front(),
                                                        file)};
        }
    }
    return own;
}

} // namespace costate::graph
