#include "machine/qualified_names.hpp"

#include "machine/tree.hpp"

#include <costate/detail/value_type.hpp>

#include <algorithm>
#include <utility>

namespace costate::detail {
namespace {

constexpr std::string_view scope_separator = "::";

/// The name that `text` begins with. It is empty if that is a bracket, as for what has no name.
std::string_view leading_name(std::string_view text) noexcept {
    return text.substr(0, text.find_first_of("<({[`: *&"));
}

/// Where the first space or "::" outside any brackets is, or the size of `text`.
std::size_t next_separator(std::string_view text) noexcept {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (std::string_view{"<({[`"}.find(text[at]) != std::string_view::npos)
            ++depth;
        else if (std::string_view{">)}]'"}.find(text[at]) != std::string_view::npos)
            depth = std::max(depth - 1, 0);
        else if (depth == 0 && (text[at] == ' ' || text.substr(at).starts_with(scope_separator)))
            return at;
    }
    return text.size();
}

/// The part of the signature between the return type and the function's own name.
std::string_view scopes_in(const char* function, std::string_view signature) noexcept {
    const std::string_view own_name = leading_name(function);
    std::size_t begin = 0;
    for (std::size_t at = 0; at < signature.size();) {
        const std::string_view rest = signature.substr(at);
        const std::string_view name = leading_name(rest);
        const std::size_t length = next_separator(rest);
        const bool is_own = name == own_name && rest.substr(0, length).ends_with(')');
        if (is_own || rest.starts_with("<lambda"))
            return signature.substr(begin, at - begin);
        const bool is_space = rest.substr(length).starts_with(' ');
        at += length + (is_space ? 1 : scope_separator.size());
        // g++ writes "f() const::<lambda()>".
        if (is_space && !rest.substr(length).starts_with(" const::"))
            begin = at;
    }
    return {};
}

/// Takes the first named scope off `scopes`. It is empty once there are no more.
std::string_view take_scope(std::string_view& scopes) noexcept {
    std::string_view name;
    while (!scopes.empty() && (name.empty() || name == "const")) {
        name = leading_name(scopes);
        scopes.remove_prefix(next_separator(scopes));
        scopes.remove_prefix(std::min(scopes.find_first_not_of(": "), scopes.size()));
    }
    return name == "const" ? "" : name;
}

/// Whether `wanted`, as in "keep::Guard::", is all of `scopes`.
bool are_scopes(std::string_view wanted, std::string_view scopes) noexcept {
    for (std::string_view scope = take_scope(scopes); !scope.empty(); scope = take_scope(scopes)) {
        if (!wanted.starts_with(scope) || !wanted.substr(scope.size()).starts_with(scope_separator))
            return false;
        wanted.remove_prefix(scope.size() + scope_separator.size());
    }
    return wanted.empty();
}

/// A function that is a template argument, without its return type and "&".
std::string_view function_in(std::string_view argument) noexcept {
    if (argument.starts_with("(&"))
        argument = argument.substr(1, argument.size() - 2);
    // Microsoft's compiler writes the return type first.
    for (std::size_t at = 0; (at += next_separator(argument.substr(at))) < argument.size();) {
        if (argument[at] == ' ')
            argument.remove_prefix(std::exchange(at, 0) + 1);
        else
            at += scope_separator.size();
    }
    argument.remove_prefix(argument.starts_with('&') ? 1 : 0);
    return argument;
}

/// How many template arguments there are in angle brackets, or after a comma.
std::ptrdiff_t count_arguments(std::string_view text) noexcept {
    return std::ranges::count(text, '<') + std::ranges::count(text, ',');
}

bool are_last_scopes(std::string_view wanted, const Frame& frame) noexcept {
    std::string_view scopes = scopes_in(frame.function, frame.source.function_name());
    if (wanted.starts_with(scope_separator))
        return are_scopes(wanted.substr(scope_separator.size()), scopes);
    while (!are_scopes(wanted, scopes)) {
        if (take_scope(scopes).empty())
            return false;
    }
    return true;
}

} // namespace

std::string qualified_name(const char* function, std::string_view signature) {
    std::string name;
    std::string_view scopes = scopes_in(function, signature);
    for (std::string_view scope = take_scope(scopes); !scope.empty(); scope = take_scope(scopes))
        name.append(scope).append(scope_separator);
    return name.append(plain_name(function));
}

std::string qualified_name(std::string_view argument) {
    argument = function_in(argument);
    std::string name{take_scope(argument)};
    for (std::string_view part = take_scope(argument); !part.empty(); part = take_scope(argument))
        name.append(scope_separator).append(part);
    return name;
}

std::string_view template_argument(std::string_view signature) noexcept {
    const std::size_t equals = signature.find(" = ");
    // Microsoft's compiler writes it in angle brackets.
    const bool has_equals = equals != std::string_view::npos;
    const std::size_t begin = has_equals ? equals + 3 : signature.find('<') + 1;
    return signature.substr(begin, signature.rfind(has_equals ? ']' : '>') - begin);
}

bool is_named(const Frame& frame, std::string_view name) noexcept {
    const std::string_view plain = plain_name(frame.function);
    if (name.size() <= plain.size())
        return name == plain;
    return name.ends_with(plain) &&
           are_last_scopes(name.substr(0, name.size() - plain.size()), frame);
}

bool is_of_function(const Frame& frame, std::string_view argument) noexcept {
    const std::string_view plain = plain_name(frame.function);
    if (argument.find(plain) == std::string_view::npos)
        return false;
    argument = function_in(argument);
    std::string_view scopes = scopes_in(frame.function, frame.source.function_name());
    for (std::string_view scope = take_scope(scopes); !scope.empty(); scope = take_scope(scopes)) {
        if (take_scope(argument) != scope)
            return false;
    }
    return take_scope(argument) == plain && take_scope(argument).empty();
}

bool may_have_twins(const Frame& frame, bool is_member) noexcept {
    if (plain_name(frame.function) != frame.function)
        return true;
    // A signature ends in a list of template arguments.
    const std::string_view signature = frame.source.function_name();
    const std::string_view scopes = scopes_in(frame.function, signature);
    if (count_arguments(scopes) == 0)
        return signature.ends_with(']');
    // A member's class is one of its parameters. Only clang's list shows that it has its own too.
    const std::string_view list =
        signature.substr(std::min(signature.find(" ["), signature.size()));
    return !is_member ||
           (!list.starts_with(" [with ") && count_arguments(list) >= count_arguments(scopes));
}

bool have_one_name(TypeKey a, TypeKey b) noexcept {
    // A module has one tag for each type, and clang writes a local class by its bare name.
    if (a.tag->home == b.tag->home)
        return false;
    const std::string_view name = a.tag->signature();
    // Anonymous namespaces, unnamed types and local classes, as each compiler writes them.
    constexpr std::string_view marks[] = {"{anonymous", "(anonymous", "`anonymous", "<unnamed",
                                          "(unnamed",   "<lambda(",   "<lambda_",   "(lambda",
                                          ")::",        "'::"};
    return name == b.tag->signature() && std::ranges::none_of(marks, [name](std::string_view mark) {
               return name.find(mark) != name.npos;
           });
}

} // namespace costate::detail
