#include "graph/options.hpp"

#include "graph/failure.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <string_view>

namespace costate::graph {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

constexpr const char* overview = "Finds a game's states and transitions in its sources.\n\n"
                                 "  Exits with 1 if --check finds a problem, and with 2 if a file "
                                 "does not compile\n  or the input is bad.\n";

Format format_for(const std::string& output) {
    if (output.ends_with(".dot") || output.ends_with(".gv"))
        return Format::dot;
    return output.ends_with(".txt") ? Format::text : Format::mermaid;
}

bool is_source(const std::string& file) {
    return llvm::is_contained({".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".h"},
                              llvm::sys::path::extension(file));
}

void check_files(const Options& options) {
    if (options.sources.files.empty())
        throw Failure("name the game's source files; --help says more");
    for (const std::string& file : options.sources.files) {
        if (fs::is_directory(file))
            throw Failure("'" + file + "' is a folder. Name the source files in it");
        if (const std::error_code error = fs::access(file, fs::AccessMode::Exist))
            throw Failure("cannot read '" + file + "': " + error.message());
    }
    for (const std::vector<std::string>& inputs : {options.sources.files, options.traces})
        for (const std::string& input : inputs)
            if (options.output != "-" && fs::equivalent(input, options.output))
                throw Failure("-o would overwrite the input '" + input + "'. Name another file");
    // In `-o *.cpp`, the first source is taken for the output, and so is not an input.
    if (is_source(options.output))
        throw Failure("-o names the source file '" + options.output + "'. Name another file");
}

} // namespace

Options parse_options(int argc, const char* const* argv) {
    static cl::OptionCategory ours{"Options"};
    static cl::list<std::string> files{cl::Positional, cl::cat(ours),
                                       cl::desc("FILE... [-- compiler flags]")};
    static cl::opt<std::string> build{"p", cl::cat(ours), cl::value_desc("BUILD_DIR"),
                                      cl::desc("Take the flags from its compile_commands.json")};
    static cl::opt<Format> format{
        "format", cl::cat(ours), cl::desc("What to write"),
        cl::values(clEnumValN(Format::mermaid, "mermaid", "A Mermaid diagram (the default)"),
                   clEnumValN(Format::dot, "dot", "A Graphviz diagram"),
                   clEnumValN(Format::text, "text", "One sorted line for each edge"))};
    static cl::opt<std::string> from{"from", cl::cat(ours), cl::value_desc("STATE"),
                                     cl::desc("Keep only what this state leads to")};
    static cl::list<std::string> taken{
        "taken", cl::cat(ours), cl::value_desc("TRACE"),
        cl::desc("Mark the edges that no such trace took, and print the share covered")};
    static cl::opt<bool> check{
        "check", cl::cat(ours),
        cl::desc("Report states that nothing reaches, and is_in of unknown names")};
    static cl::opt<std::string> output{"o", cl::cat(ours), cl::value_desc("FILE"), cl::init("-"),
                                       cl::desc("Write to this file")};
    cl::HideUnrelatedOptions(ours);
    cl::SetVersionPrinter(
        [](llvm::raw_ostream& out) { out << "costate-graph " COSTATE_VERSION "\n"; });

    Options options;
    const char* const* end = argv + argc;
    const char* const* dashes = std::find(argv, end, std::string_view{"--"});
    if (dashes != end)
        options.sources.flags.emplace(dashes + 1, end);
    if (!cl::ParseCommandLineOptions(static_cast<int>(dashes - argv), argv, overview,
                                     &llvm::errs()))
        throw Failure("--help lists the options");

    options.sources.files.assign(files.begin(), files.end());
    options.sources.build_folder = build.getValue();
    options.traces.assign(taken.begin(), taken.end());
    options.check = check;
    options.output = output.getValue();
    if (from.getNumOccurrences() > 0)
        options.from = from.getValue();
    if (format.getNumOccurrences() > 0)
        options.format = format;
    else if (!check || output.getNumOccurrences() > 0)
        options.format = format_for(output);
    check_files(options);
    return options;
}

} // namespace costate::graph
