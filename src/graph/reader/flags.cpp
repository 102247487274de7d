#include "graph/reader/flags.hpp"

#include "graph/failure.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/Options.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Frontend/Utils.h>
#include <clang/Tooling/ArgumentsAdjusters.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace costate::graph {
namespace {

namespace options = clang::driver::options;
using Words = std::vector<std::string>;

llvm::SmallVector<const char*> c_strings(const Words& words) {
    return llvm::map_to_vector(words, [](const std::string& word) { return word.c_str(); });
}

/// The result points into `words`.
llvm::opt::InputArgList parse_flags(const Words& words, options::ClangVisibility dialect) {
    unsigned missing_at = 0;
    unsigned missing = 0;
    return clang::driver::getDriverOptTable().ParseArgs(c_strings(words), missing_at, missing,
                                                        llvm::opt::Visibility{dialect});
}

/// Translates the flags of `cl.exe` or `clang-cl` that say what the sources mean.
Words from_microsoft(const Words& flags) {
    Words command{"clang++"};
    for (const llvm::opt::Arg* flag : parse_flags(flags, options::CLOption)) {
        const auto translate = [&](options::ID from, const char* to) {
            if (flag->getOption().matches(from))
                command.insert(command.end(), {to, flag->getValue()});
        };
        translate(options::OPT_D, "-D");
        translate(options::OPT_U, "-U");
        translate(options::OPT_I, "-I");
        translate(options::OPT_isystem, "-isystem");
        translate(options::OPT__SLASH_imsvc, "-isystem");
        translate(options::OPT_include, "-include");
        if (flag->getOption().matches(options::OPT__SLASH_std))
            command.emplace_back(flag->containsValue("c++20") ? "-std=c++20" : "-std=c++23");
    }
    return command;
}

/// Only the version of clang that precompiled a header can read it. CMake names the header too.
void drop_precompiled_header(Words& flags) {
    const auto flag = llvm::find(flags, "-include-pch");
    if (flag != flags.begin() && flags.end() - flag > 2 && flag[-1] == "-Xclang")
        flags.erase(flag - 1, flag + 3);
}

/// Each flag with its values. A run of `-Xclang`s counts as one. Files are left out, and so are the
/// response files that could not be expanded.
std::vector<Words> split_flags(const Words& flags) {
    const llvm::opt::InputArgList parsed = parse_flags(flags, options::ClangOption);
    std::vector<Words> split;
    auto end = flags.end();
    for (const llvm::opt::Arg* flag : llvm::reverse(parsed)) {
        const auto begin = flags.begin() + flag->getIndex();
        const llvm::opt::Option& option = flag->getOption();
        if (option.matches(options::OPT_Xclang) && end != flags.end() && *end == "-Xclang")
            split.front().insert(split.front().begin(), begin, end);
        else if (!option.matches(options::OPT_INPUT) && !option.matches(options::OPT__DASH_DASH))
            split.emplace(split.begin(), begin, end);
        end = begin;
    }
    return split;
}

/// Whether clang would begin to compile a file with this command, in that folder.
bool is_accepted(Words command, const std::string& folder) {
    command.emplace_back("trial.cpp");
    clang::CreateInvocationOptions trial;
    trial.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
        llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(),
        llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>(), new clang::IgnoringDiagConsumer);
    trial.VFS = llvm::vfs::createPhysicalFileSystem();
    if (const std::error_code error = trial.VFS->setCurrentWorkingDirectory(folder))
        throw Failure("cannot enter the build's folder '" + folder + "': " + error.message() +
                      ". Configure the build again on this machine");
    const auto invocation = clang::createInvocation(c_strings(command), trial);
    if (!invocation)
        return false;
    const llvm::IntrusiveRefCntPtr<clang::TargetInfo> target =
        clang::TargetInfo::CreateTargetInfo(*trial.Diags, invocation->TargetOpts);
    return target && !trial.Diags->hasErrorOccurred();
}

/// A command may have hundreds of these, and they need no trial.
bool is_always_accepted(const std::string& flag) {
    return flag.starts_with("-I") || flag.starts_with("-D") || flag.starts_with("-isystem");
}

} // namespace

std::vector<std::string> usable_flags(const clang::tooling::CompileCommand& command) {
    const std::string& compiler = command.CommandLine.front();
    Words flags{command.CommandLine.begin() + 1, command.CommandLine.end()};
    // In Microsoft's dialect, a path could be taken for a flag.
    std::erase(flags, command.Filename);
    if (clang::driver::IsClangCL(clang::driver::getDriverMode(compiler, c_strings(flags))))
        return from_microsoft(flags);

    drop_precompiled_header(flags);
    // A trial is to write no files.
    flags = clang::tooling::getClangStripDependencyFileAdjuster()(flags, command.Filename);
    const std::vector<Words> split = split_flags(flags);
    Words usable{compiler};
    for (const Words& flag : split)
        llvm::append_range(usable, flag);
    if (is_accepted(usable, command.Directory))
        return usable;

    usable = {compiler};
    for (const Words& flag : split) {
        llvm::append_range(usable, flag);
        if (!is_always_accepted(flag.front()) && !is_accepted(usable, command.Directory))
            usable.resize(usable.size() - flag.size());
    }
    return usable;
}

} // namespace costate::graph
