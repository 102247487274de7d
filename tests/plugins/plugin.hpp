#pragma once

#include <costate/costate.hpp>

#include <optional>
#include <string_view>

enum class Order { charge };

inline std::string_view format_as(Order) {
    return "charge";
}

/// What the plugin offers, under the symbol `offer`.
struct Offer {
    /// Goes on to `chasing` after a second, which throws after another.
    costate::State (*enemy)();
    costate::Task<> (*errand)();
    costate::Machine (*spawn)(costate::Scheduler&);
    void (*go)(costate::Machine&);
    void (*tick)(costate::Scheduler&);
    void (*defer)(costate::Scheduler&);
    void (*rewind)(costate::Scheduler&);
    void (*make_input)(std::optional<costate::Input<Order>>&, costate::Scheduler&);
    void (*send)(costate::Signal<int>&, int);
    /// How a save knows `Order`, and the plugin's own `Data`.
    costate::detail::TypeKey order;
    costate::detail::TypeKey data;
};
