#include "graph/model/resolver.hpp"

#include <algorithm>

namespace costate::graph {

std::vector<std::string> certain_conditions(const Step& step) {
    std::vector<std::string> certain = step.arrivals.front().conditions;
    for (const Arrival& arrival : step.arrivals) {
        const std::vector<std::string>& own = arrival.conditions;
        certain.erase(std::mismatch(certain.begin(), certain.end(), own.begin(), own.end()).first,
                      certain.end());
    }
    return certain;
}

std::vector<Found> Resolver::resolve(const Value* value, const Context* context) {
    if (!resolving_.emplace(value, context).second)
        return {};
    Search search;
    follow({value, context}, search);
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

void Resolver::follow_next(Found at, const Value* value, Search& search) {
    at.value = value;
    follow(at, search);
}

void Resolver::follow(const Found& at, Search& search) {
    const Value& value = *at.value;
    if (!search.visited.emplace(&value, at.context).second)
        return;
    switch (value.kind) {
    case Value::Kind::any_of:
        for (const Value* part : value.parts)
            follow_next(at, part, search);
        break;
    case Value::Kind::guarded: {
        Found narrowed = at;
        narrowed.conditions.push_back(value.text);
        follow_next(std::move(narrowed), value.parts[0], search);
        break;
    }
    case Value::Kind::parameter:
        follow_parameter(at, search);
        break;
    case Value::Kind::variable:
        follow_variable(at, search);
        break;
    case Value::Kind::member:
        follow_member(at, search);
        break;
    case Value::Kind::call:
        follow_call(at, search);
        break;
    case Value::Kind::dispatch:
        follow_overriders(at, *value.function, search);
        follow_next(at, &unknown_, search);
        break;
    default:
        search.results.push_back(at);
    }
}

void Resolver::follow_parameter(const Found& at, Search& search) {
    const Function& function = *at.value->function;
    const std::size_t part = at.value->index + 1;
    const auto follow_argument = [&](const Value& call, const Context* caller) {
        Found outside = at;
        outside.context = caller;
        follow_next(outside, part < call.parts.size() ? call.parts[part] : &unknown_, search);
    };

    for (const Context* context = at.context; context; context = context->caller)
        if (context->function == &function)
            return follow_argument(*context->call, context->caller);
    for (const Value* call : function.calls)
        follow_argument(*call, nullptr);
    if (function.calls.empty() || function.called_indirectly)
        follow_next(at, &unknown_, search);
}

void Resolver::follow_variable(const Found& at, Search& search) {
    const Variable& variable = *at.value->variable;
    for (const Value* value : variable.values)
        follow_next(at, value, search);
    if (variable.open || variable.values.empty())
        follow_next(at, &unknown_, search);
}

/// A field that is never assigned to keeps the value that its object was made with, as in a table.
void Resolver::follow_member(const Found& at, Search& search) {
    const Variable* field = at.value->variable;
    const std::vector<Found> objects =
        field->assigned ? std::vector<Found>{} : resolve(at.value->parts[0], at.context);
    const auto has_field = [&](const Found& object) {
        return std::ranges::count(object.value->fields, field) > 0;
    };
    if (objects.empty() || !std::ranges::all_of(objects, has_field))
        return follow_variable(at, search);

    for (const Found& object : objects) {
        const Value& record = *object.value;
        Found inner = at;
        inner.context = object.context;
        for (std::size_t i = 0; i < record.fields.size(); ++i)
            if (record.fields[i] == field)
                follow_next(inner, record.parts[i], search);
    }
}

void Resolver::follow_call(const Found& at, Search& search) {
    const std::vector<Found> callees = resolve(at.value->parts[0], at.context);
    if (callees.empty())
        follow_next(at, &unknown_, search);
    for (const Found& callee : callees) {
        Found next = at;
        next.conditions.insert(next.conditions.end(), callee.conditions.begin(),
                               callee.conditions.end());
        const Function* function = callee.value->function;
        if (function && function->makes_frame()) {
            next.made = function;
            search.results.push_back(std::move(next));
            continue;
        }
        if (!function || !function->defined) {
            follow_next(next, &unknown_, search);
            continue;
        }

        next.context = inside(*function, at.value, at.context);
        next.helper = at.helper ? at.helper : at.value;
        for (const Step& step : function->steps) {
            if (step.kind != Step::Kind::give)
                continue;
            Found result = next;
            for (std::string& condition : certain_conditions(step))
                result.conditions.push_back(std::move(condition));
            follow_next(std::move(result), step.value, search);
        }
    }
}

void Resolver::follow_overriders(const Found& at, const Function& function, Search& search) {
    Value& name = names_[&function];
    name.kind = Value::Kind::function;
    name.function = &function;
    if (!function.pure)
        follow_next(at, &name, search);
    for (const Function* overrider : function.overriders)
        follow_overriders(at, *overrider, search);
}

} // namespace costate::graph
