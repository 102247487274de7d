// costate-graph: a game's states and transitions, from its sources. See docs/graph.md.

#include "diagram/mermaid.hpp"
#include "graph/failure.hpp"
#include "graph/model/queries.hpp"
#include "graph/model/words.hpp"
#include "graph/output/formats.hpp"
#include "graph/reader/read.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <optional>
#include <string_view>

namespace costate::graph {
namespace {

enum class Format { mermaid, dot, text };

namespace option {

namespace cl = llvm::cl;

constexpr const char* overview = "Finds a game's states and transitions in its sources.\n\n"
                                 "  Exits with 1 if --check finds a problem, and with 2 if a file "
                                 "does not compile\n  or the input is bad.\n";

cl::OptionCategory ours{"Options"};
cl::list<std::string> files{cl::Positional, cl::cat(ours), cl::desc("FILE... [-- compiler flags]")};
cl::opt<std::string> build{"p", cl::cat(ours), cl::value_desc("BUILD_DIR"),
                           cl::desc("Take the flags from its compile_commands.json")};
cl::opt<Format> format{
    "format", cl::cat(ours), cl::desc("What to write"),
    cl::values(clEnumValN(Format::mermaid, "mermaid", "A Mermaid diagram (the default)"),
               clEnumValN(Format::dot, "dot", "A Graphviz diagram"),
               clEnumValN(Format::text, "text", "One sorted line for each edge"))};
cl::opt<std::string> from{"from", cl::cat(ours), cl::value_desc("STATE"),
                          cl::desc("Keep only what this state leads to")};
cl::list<std::string> taken{
    "taken", cl::cat(ours), cl::value_desc("TRACE"),
    cl::desc("Mark the edges that no such trace took, and print the share covered")};
cl::opt<bool> check{"check", cl::cat(ours),
                    cl::desc("Report states that nothing reaches, and is_in of unknown names")};
cl::opt<std::string> output{"o", cl::cat(ours), cl::value_desc("FILE"), cl::init("-"),
                            cl::desc("Write to this file")};

} // namespace option

/// Sets the options. `--help` and `--version` print and end the program.
Sources parse_options(const char* const* begin, const char* const* end) {
    llvm::cl::HideUnrelatedOptions(option::ours);
    llvm::cl::SetVersionPrinter(
        [](llvm::raw_ostream& out) { out << "costate-graph " COSTATE_VERSION "\n"; });
    const char* const* dashes = std::find(begin, end, std::string_view{"--"});
    if (!llvm::cl::ParseCommandLineOptions(static_cast<int>(dashes - begin), begin,
                                           option::overview, &llvm::errs()))
        throw Failure("--help lists the options");
    Sources sources{{option::files.begin(), option::files.end()}, option::build.getValue()};
    if (dashes != end)
        sources.flags.emplace(dashes + 1, end);
    return sources;
}

/// Empty if only `--check` is wanted.
std::optional<Format> wanted_format() {
    if (option::format.getNumOccurrences() > 0)
        return option::format.getValue();
    if (option::check && option::output.getNumOccurrences() == 0)
        return std::nullopt;
    if (option::output.ends_with(".dot") || option::output.ends_with(".gv"))
        return Format::dot;
    return option::output.ends_with(".txt") ? Format::text : Format::mermaid;
}

void check_files(const std::string& output) {
    namespace fs = llvm::sys::fs;
    if (option::files.empty())
        throw Failure("name the game's source files; --help says more");
    for (const std::string& file : option::files) {
        if (fs::is_directory(file))
            throw Failure("'" + file + "' is a folder. Name the source files in it");
        if (const std::error_code error = fs::access(file, fs::AccessMode::Exist))
            throw Failure("cannot read '" + file + "': " + error.message());
    }
    for (const std::string& input : llvm::concat<std::string>(option::files, option::taken))
        if (output != "-" && fs::equivalent(input, output))
            throw Failure("-o would overwrite the input '" + input + "'. Name another file");
    // In `-o *.cpp`, the first source is taken for the output, and so is not an input.
    if (llvm::is_contained({".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".h"},
                           llvm::sys::path::extension(output)))
        throw Failure("-o names the source file '" + output + "'. Name another file");
}

void warn(const std::string& text) {
    llvm::errs() << "costate-graph: warning: " << text << '\n';
}

void warn_if_too_long_for_mermaid(std::string_view text) {
    constexpr std::ptrdiff_t most = 50'000;
    const std::ptrdiff_t characters = std::ranges::count_if(
        text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U; });
    if (characters > most)
        warn("this diagram has " + std::to_string(characters) +
             " characters, and Mermaid draws at most " + std::to_string(most) +
             ". Keep a part of it with --from, or use --format dot");
}

void write(const Graph& graph, Format format, const std::string& path) {
    const std::string text = format == Format::text ? as_text(graph)
                             : format == Format::dot
                                 ? as_dot(picture_of(graph))
                                 : mermaid_of(picture_of(graph), diagram::Escape::markup);
    if (format == Format::mermaid)
        warn_if_too_long_for_mermaid(text);
    std::error_code error;
    llvm::raw_fd_ostream file{path, error};
    if (!error) {
        file << text;
        file.flush();
        error = file.error();
        file.clear_error();
    }
    if (error)
        throw Failure("cannot write '" + path + "': " + error.message());
}

int run(const Sources& sources) {
    check_files(option::output);
    const std::optional<Format> format = wanted_format();
    std::set<Seen> seen;
    for (const std::string& path : option::taken)
        read_trace(path, seen);

    Program program;
    program.abridged = format != Format::text;
    read(sources, program);
    Graph graph = graph_of(program);
    if (graph.states.empty())
        warn("these files have no states");
    if (!graph.undefined.empty())
        warn("edges may be missing, as these files only declare " +
             join({graph.undefined.begin(), graph.undefined.end()}, ", "));
    if (!option::taken.empty())
        for (const std::string& warning : mark_taken(graph, seen))
            warn(warning);

    if (option::from.getNumOccurrences() > 0)
        keep_from(graph, option::from);
    if (format)
        write(graph, *format, option::output);
    if (!option::taken.empty())
        llvm::errs() << coverage(graph) << '\n';
    const std::string problems = option::check ? problems_in(graph, program) : "";
    llvm::errs() << problems;
    return problems.empty() ? 0 : 1;
}

} // namespace
} // namespace costate::graph

int main(int argc, char** argv) {
    try {
        return costate::graph::run(costate::graph::parse_options(argv, argv + argc));
    } catch (const costate::graph::Failure& failure) {
        llvm::errs() << "costate-graph: " << failure.what() << '\n';
        return 2;
    }
}
