#pragma once

#include "graph/reader/values.hpp"

namespace costate::graph {

/// Notes in the program what a function stores and passes, and its steps if they matter.
void read_body(Unit& unit, const clang::FunctionDecl& definition);

/// An initialiser can start a state, so it is read as a function of the variable's name.
void read_initialiser(Unit& unit, const clang::ValueDecl& variable, const clang::Expr* initialiser);

} // namespace costate::graph
