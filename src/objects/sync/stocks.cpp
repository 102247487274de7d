#include "objects/sync/stocks.hpp"

#include "schedule/recorder.hpp"

namespace costate::detail {
namespace {

/// Gives the claim what it took the first time. It has no value unless its type says so.
bool take_again(RecordedBody& body, Claim& claim) {
    Stock& stock = stock_of(claim);
    const Subject subject{.object = &stock.identity};
    const Boxed took = body.recall(Query::take, subject, value_type<bool>);
    if (!took.get() || !*static_cast<const bool*>(took->value))
        return false;
    if (claim.wait_kind == WaitKind::acquire) {
        static_cast<PermitClaim&>(claim).permit.reset(
            static_cast<PermitSource&>(stock).take_regardless());
    } else if (stock.type->value) {
        const Boxed value = body.recall(Query::get, subject, *stock.type->value);
        if (!value.get())
            return false;
        Event* event = stock.type->make_event(value->value);
        event->channel = &stock;
        static_cast<ValueClaim&>(claim).value.reset(event);
    }
    return true;
}

} // namespace

std::size_t ask_size(Channel& stock) {
    auto& data = static_cast<Stock&>(stock);
    return answer(Query::size, {.object = &data.identity}, [&] { return data.count; });
}

std::size_t ask_available(Channel& stock) {
    auto& data = static_cast<Stock&>(stock);
    return answer(Query::available, {.object = &data.identity}, [&] { return data.spare(); });
}

bool try_take(Claim& claim) {
    Stock& stock = stock_of(claim);
    RecordedBody* body = recorded_body();
    const bool took =
        scheduler_of(&stock).is_replaying() ? body && take_again(*body, claim) : take_spare(claim);
    if (!body)
        return took;
    const Subject subject{.object = &stock.identity};
    body->note(Query::take, subject, value_type<bool>, &took);
    if (took && stock.type->value) {
        body->note(Query::get, subject, *stock.type->value,
                   stock.type->value_in(*static_cast<ValueClaim&>(claim).value));
    }
    return took;
}

} // namespace costate::detail
