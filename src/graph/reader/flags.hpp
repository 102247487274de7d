#pragma once

#include <clang/Tooling/CompilationDatabase.h>

#include <string>
#include <vector>

namespace costate::graph {

/// The compiler of a build's command and those of its flags that clang can use, with no files. The
/// command may be for another compiler or processor, and may name files that are not built yet.
/// A `Failure` if its folder is missing.
std::vector<std::string> usable_flags(const clang::tooling::CompileCommand& command);

} // namespace costate::graph
