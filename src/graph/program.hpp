#pragma once

// What the reader keeps of a game's sources. It has no clang types, and spans all the files read.

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace costate::graph {

struct Function;
struct Variable;

struct Place {
    std::string file;
    unsigned line = 0;
    unsigned last_line = 0;

    bool operator==(const Place&) const = default;
};

/// An expression that is a wait, or that may hold a state or a way to make one.
struct Value {
    enum class Kind {
        unknown,
        wait,      ///< One that can end, and runs no state. It gives `parts[0]`, if it has one.
        endless,   ///< A wait that never ends.
        race,      ///< Of `parts`. `within` is one too.
        all,       ///< Of `parts`.
        on,        ///< `parts` are the wait and the successor.
        exit,      ///< `exit_to(parts[0])`.
        result,    ///< What the wait `parts[0]` gives.
        function,  ///< Names `function`.
        dispatch,  ///< Names `function`, or whatever overrides it.
        call,      ///< `parts` are the callee and then the arguments.
        parameter, ///< The one at `index`, of `function`.
        variable,  ///< Whatever `variable` is given.
        member,    ///< The field `variable` of `parts[0]`.
        record,    ///< An aggregate whose `fields` start as `parts`.
        any_of,    ///< One of `parts`. A container is any of its elements.
        guarded,   ///< `parts[0]`, when the condition in `text` holds.
    };

    Kind kind = Kind::unknown;
    std::string text{};
    std::vector<const Value*> parts{};
    const Function* function = nullptr;
    const Variable* variable = nullptr;
    std::vector<const Variable*> fields{};
    std::size_t index = 0;
    /// The label that the game gave a wait.
    std::string label{};
    /// What a trace calls a wait, as in `Transition::cause`.
    std::string cause{};
    /// A race or `all` whose one part is a vector of branches.
    bool of_vector = false;
    /// What a `co_await` of it gives may hold a state, or a way to make one.
    bool gives_state = false;
};

/// A local, a global, or a field of all the objects of a class.
struct Variable {
    std::vector<const Value*> values;
    /// Code anywhere may change it, so `values` may not be all.
    bool open = false;
    /// Something other than an initialiser gives it a value.
    bool assigned = false;
    bool initialised = false;
};

/// One way in which control comes to a step.
struct Arrival {
    /// The last wait before it, or null.
    const Value* wait = nullptr;
    Place place;
    /// The branches of that race which are known not to have won.
    std::set<std::size_t> losers;
    std::vector<std::string> conditions;
    /// The text of a condition has the wait in it.
    bool wait_is_in_conditions = false;
};

struct Step {
    enum class Kind { await, yield, finish, give, entry };

    Kind kind = Kind::finish;
    /// What is awaited, yielded, returned or started. Null for `finish`.
    const Value* value = nullptr;
    Place place;
    std::vector<Arrival> arrivals{};
    /// What an entry calls: `spawn`, `go` or `push`.
    std::string verb{};
};

struct Function {
    enum class Result { state, task, other };

    /// Qualified, with template arguments and without anonymous namespaces.
    std::string name;
    /// As `Machine::state` gives it.
    std::string plain_name;
    /// As a trace gives it and `is_in` takes it. Compilers disagree on inline namespaces.
    std::set<std::string> run_time_names;
    /// The types of its parameters, to tell overloads apart.
    std::string parameters;
    /// The class that it is a member of or takes first, or else its namespace.
    std::string character;
    Place place;
    Result result = Result::other;
    bool defined = false;
    bool coroutine = false;
    bool pure = false;
    /// A template as it is written. Its instances are functions of their own.
    bool pattern = false;
    /// It may be called from places that `calls` does not have.
    bool called_indirectly = false;
    std::vector<Step> steps;
    std::vector<const Value*> calls;
    std::vector<const Function*> overriders;
    /// What it stores, or passes to code that is not followed.
    std::vector<const Value*> handed_on;

    /// Whether calling it makes a state or task. Other functions only pass one on.
    [[nodiscard]] bool makes_frame() const {
        return result != Result::other && (coroutine || !defined);
    }
};

/// A constant name or a function that is given to `is_in`.
struct NameQuery {
    std::string name;
    /// The call, as a message quotes it.
    std::string text;
    Place place;
};

struct Program {
    /// Source text is kept without what a diagram does not need. Set it before reading.
    bool abridged = false;
    /// By a key that is the same in every file.
    std::map<std::string, Function> functions;
    std::map<std::string, Variable> fields_and_globals;
    std::deque<Variable> locals;
    std::deque<Value> values;
    std::vector<NameQuery> queries;
};

} // namespace costate::graph
