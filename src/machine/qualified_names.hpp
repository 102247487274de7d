#pragma once

// The namespaces and classes around a function, read from the signature that the compiler gives it.
// Anonymous namespaces and template arguments are left out, and a lambda's last scope is the
// function that it is written in. `function` is as in `Frame`.

#include <costate/detail/frame.hpp>

#include <string>
#include <string_view>

namespace costate::detail {

/// As in "keep::Guard::patrol".
std::string qualified_name(const char* function, std::string_view signature);

/// The same for a function as the compiler writes it in a template argument.
std::string qualified_name(std::string_view argument);
/// The template argument in the signature of a function that has one.
std::string_view template_argument(std::string_view signature) noexcept;

/// Whether `name` is that, or some of its last parts. One that begins with "::" must be all of it.
bool is_named(const Frame& frame, std::string_view name) noexcept;

/// Whether the frame's function has the same qualified name as that template argument.
bool is_of_function(const Frame& frame, std::string_view argument) noexcept;

/// Whether another instance of a template could have the name and the parameters of the frame's
/// function. Not all compilers say which one a template argument is.
bool may_have_twins(const Frame& frame, bool is_member) noexcept;

} // namespace costate::detail
