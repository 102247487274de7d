#include "graph/model/resolver.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace costate::graph {

std::vector<std::string> certain_conditions(const Step& step) {
    std::vector<std::string> certain = step.arrivals.front().conditions;
    for (const Arrival& arrival : step.arrivals)
        certain.erase(std::ranges::mismatch(certain, arrival.conditions).in1, certain.end());
    return certain;
}

class Resolver::Search {
public:
    explicit Search(Resolver& resolver) : resolver_(resolver) {}

    void follow(Found at, const Value* next) {
        at.value = next;
        const Value& value = *next;
        if (!visited_.emplace(&value, at.context).second)
            return;
        switch (value.kind) {
        case Value::Kind::any_of:
            for (const Value* part : value.parts)
                follow(at, part);
            break;
        case Value::Kind::guarded:
            at.conditions.push_back(value.text);
            follow(at, value.parts[0]);
            break;
        case Value::Kind::parameter:
            follow_parameter(at);
            break;
        case Value::Kind::variable:
            follow_variable(at);
            break;
        case Value::Kind::member:
            follow_member(at);
            break;
        case Value::Kind::call:
            follow_call(at);
            break;
        case Value::Kind::result:
            follow_result(at, *value.parts[0], at.context);
            break;
        case Value::Kind::dispatch:
            follow_overriders(at, *value.function);
            follow(at, &resolver_.unknown_);
            break;
        default:
            results.push_back(at);
        }
    }

    std::vector<Found> results;

private:
    void follow_parameter(const Found& at) {
        const Function& function = *at.value->function;
        const std::size_t part = at.value->index + 1;
        const auto follow_argument = [&](const Value& call, const Context* caller) {
            Found outside = at;
            outside.context = caller;
            follow(outside, part < call.parts.size() ? call.parts[part] : &resolver_.unknown_);
        };

        for (const Context* context = at.context; context; context = context->caller)
            if (context->function == &function)
                return follow_argument(*context->call, context->caller);
        for (const Value* call : function.calls)
            follow_argument(*call, nullptr);
        if (function.calls.empty() || function.called_indirectly)
            follow(at, &resolver_.unknown_);
    }

    void follow_variable(const Found& at) {
        const Variable& variable = *at.value->variable;
        for (const Value* value : variable.values)
            follow(at, value);
        if (variable.open || variable.values.empty())
            follow(at, &resolver_.unknown_);
    }

    /// A field that is never assigned to keeps the value that its object was made with, as in a
    /// table.
    void follow_member(const Found& at) {
        const Variable* field = at.value->variable;
        const std::vector<Found> objects = field->assigned
                                               ? std::vector<Found>{}
                                               : resolver_.resolve(at.value->parts[0], at.context);
        const auto has_field = [&](const Found& object) {
            return std::ranges::count(object.value->fields, field) > 0;
        };
        if (objects.empty() || !std::ranges::all_of(objects, has_field))
            return follow_variable(at);

        for (const Found& object : objects) {
            const Value& record = *object.value;
            Found inner = at;
            inner.context = object.context;
            for (std::size_t i = 0; i < record.fields.size(); ++i)
                if (record.fields[i] == field)
                    follow(inner, record.parts[i]);
        }
    }

    void follow_call(const Found& at) {
        const std::vector<Found> callees = resolver_.resolve(at.value->parts[0], at.context);
        if (callees.empty())
            follow(at, &resolver_.unknown_);
        for (const Found& callee : callees) {
            Found next = at;
            llvm::append_range(next.conditions, callee.conditions);
            const Function* function = callee.value->function;
            if (function && function->makes_frame()) {
                next.made = function;
                results.push_back(std::move(next));
                continue;
            }
            if (!function || !function->defined) {
                follow(next, &resolver_.unknown_);
                continue;
            }

            // An update is passed nothing, but sees the parameters of the function around it.
            const bool only_captures =
                function->plain_name == "lambda" && at.value->parts.size() == 1;
            next.context =
                only_captures ? callee.context : resolver_.inside(*function, at.value, at.context);
            next.helper = at.helper ? at.helper : at.value;
            for (const Step& step : function->steps) {
                if (step.kind != Step::Kind::give)
                    continue;
                Found result = next;
                llvm::append_range(result.conditions, certain_conditions(step));
                follow(std::move(result), step.value);
            }
        }
    }

    void follow_result(const Found& at, const Value& wait, const Context* context) {
        if (!wait.gives_state || !awaited_.emplace(&wait, context).second)
            return;
        const std::vector<Found> waits = resolver_.resolve(&wait, context);
        if (waits.empty())
            follow(at, &resolver_.unknown_);
        for (const Found& found : waits) {
            const Value& value = *found.value;
            Found next = at;
            next.context = found.context;
            llvm::append_range(next.conditions, found.conditions);
            const bool has_branches =
                value.kind == Value::Kind::race || value.kind == Value::Kind::all;
            if (has_branches && !value.of_vector) {
                for (const Value* branch : value.parts)
                    follow_result(next, *branch, found.context);
            } else if (value.kind == Value::Kind::wait && !value.parts.empty()) {
                follow(next, value.parts[0]);
            } else {
                follow(at, &resolver_.unknown_);
            }
        }
    }

    void follow_overriders(const Found& at, const Function& function) {
        Value& name = resolver_.names_[&function];
        name.kind = Value::Kind::function;
        name.function = &function;
        if (!function.pure)
            follow(at, &name);
        for (const Function* overrider : function.overriders)
            follow_overriders(at, *overrider);
    }

    Resolver& resolver_;
    std::set<Visit> visited_;
    std::set<Visit> awaited_;
};

std::vector<Found> Resolver::resolve(const Value* value, const Context* context) {
    if (!resolving_.emplace(value, context).second)
        return {};
    Search search{*this};
    search.follow({value, context}, value);
    resolving_.erase({value, context});
    return std::move(search.results);
}

const Context* Resolver::inside(const Function& function, const Value* call,
                                const Context* caller) {
    // Without these limits, functions that call each other in many ways have too many contexts.
    constexpr int deepest = 4;
    int depth = 0;
    for (const Context* outer = caller; outer; outer = outer->caller)
        if (outer->function == &function || ++depth == deepest)
            return nullptr;
    const auto says_nothing = [](const Value* argument) {
        return argument->kind == Value::Kind::unknown && argument->text.empty();
    };
    if (std::all_of(call->parts.begin() + 1, call->parts.end(), says_nothing))
        return nullptr;
    return &contexts_.try_emplace({&function, call, caller}, Context{&function, call, caller})
                .first->second;
}

} // namespace costate::graph
