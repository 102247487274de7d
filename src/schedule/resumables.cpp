#include "schedule/resumables.hpp"

#include "machine/frames.hpp"

#include <memory>

namespace costate::detail {
namespace {

void withdraw(Body& body) noexcept {
    if (!body.machine)
        return;
    const RecordPin machine{std::exchange(body.machine, nullptr)};
    (body.previous ? body.previous->next : machine->extras->bodies) = body.next;
    if (body.next)
        body.next->previous = body.previous;
    if (Core& core = core_of(machine.get()); Arena::of(&body) != &core)
        --core.foreign_frames;
}

} // namespace

Body* make_body(Maker maker) {
    auto body = std::make_unique<Body>();
    body->frame = maker.make(maker.context);
    if (!body->frame) {
        refuse("a Resumable was given an empty State. A State can be started only once: call its "
               "function again to make a new one");
    }
    if (body->frame->tracked)
        track_holder(*body->frame, body.get());
    return body.release();
}

Body* share(Body* body) noexcept {
    if (body)
        ++body->references;
    return body;
}

void drop(Body& body) noexcept {
    if (--body.references > 0)
        return;
    withdraw(body);
    delete &body;
}

void enrol(Core& core, Record& record, Body& body) {
    if (body.machine == &record)
        return;
    Extras& extras = record.need_extras();
    withdraw(body);
    body.machine = share(&record);
    body.previous = nullptr;
    body.next = std::exchange(extras.bodies, &body);
    if (body.next)
        body.next->previous = &body;
    if (Arena::of(&body) != &core)
        ++core.foreign_frames;
}

Body* find_abandoned(const Record& record) noexcept {
    Body* body = record.extras ? record.extras->bodies : nullptr;
    while (body && !(body->abandoned && body->waiter))
        body = body->next;
    return body;
}

} // namespace costate::detail
