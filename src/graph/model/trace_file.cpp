#include "graph/failure.hpp"
#include "graph/model/queries.hpp"

#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>

namespace costate::graph {
namespace {

Seen transition_in(const llvm::json::Object& args) {
    const auto text = [&](llvm::StringRef key) { return args.getString(key).value_or("").str(); };
    return {text("from_qualified"),
            text("to_qualified"),
            text("parent_qualified"),
            text("cause"),
            text("label"),
            text("file"),
            args.getInteger("line").value_or(0),
            args.getBoolean("finished").value_or(false)};
}

} // namespace

void read_trace(const std::string& path, std::set<Seen>& seen) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
        throw Failure("--taken: cannot read '" + path + "': " + file.getError().message());
    const std::string advice = ". Give it a file that to_chrome_trace wrote";
    auto document = llvm::json::parse((*file)->getBuffer());
    if (!document)
        throw Failure("--taken: '" + path + "' is not JSON (" +
                      llvm::toString(document.takeError()) + ")" + advice);
    const llvm::json::Object* whole = document->getAsObject();
    const llvm::json::Array* events = whole ? whole->getArray("traceEvents") : nullptr;
    if (!events)
        throw Failure("--taken: '" + path + "' has no traceEvents" + advice);

    // A pause or a push in the midst of a transition splits it into an end and a start.
    std::map<std::pair<std::int64_t, std::string>, Seen> ends;
    bool has_transitions = false;
    for (const llvm::json::Value& each : *events) {
        const llvm::json::Object* event = each.getAsObject();
        const llvm::json::Object* args = event ? event->getObject("args") : nullptr;
        if (!args || !args->getString("to_qualified"))
            continue;
        has_transitions = true;
        Seen transition = transition_in(*args);
        const std::pair place{event->getInteger("tid").value_or(0), transition.parent};
        const auto end = ends.find(place);
        if (transition.to.empty() && !transition.finished) {
            if (transition.parent.empty())
                ends[place] = std::move(transition);
            continue;
        }
        if (transition.from.empty() && transition.cause != "go" && transition.cause != "push" &&
            transition.cause != "spawn" && end != ends.end()) {
            end->second.to = transition.to;
            transition = std::move(ends.extract(end).mapped());
        }
        seen.insert(std::move(transition));
    }
    if (!has_transitions && !events->empty())
        throw Failure("--taken: '" + path + "' has no transitions with qualified names" + advice +
                      " in costate 1.1 or later");
}

} // namespace costate::graph
