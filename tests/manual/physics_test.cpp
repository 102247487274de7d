// The physics recipe of docs/recipes-player.md, on Box2D.

#include "support/catch.hpp"

#include <costate/costate.hpp>

#include <box2d/box2d.h>

#include <memory>
#include <vector>

using namespace costate;
using namespace std::chrono_literals;

namespace {

struct World {
    Scheduler scheduler;
    TimeGroup group{scheduler};
    b2World physics{{0, -10}};
};

// listing: crate
struct DestroyBody {
    void operator()(b2Body* body) const { body->GetWorld()->DestroyBody(body); }
};

struct Crate {
    World& world;
    std::unique_ptr<b2Body, DestroyBody> body;
    Signal<> struck{world.scheduler};
    Machine machine{world.scheduler};
};

State cracking(Roster<Crate>& crates, Crate& crate) {
    co_await 100ms;
    crates.erase(crate);
}

State dropping(Roster<Crate>& crates, Crate& crate) {
    crate.body->GetUserData().pointer = crates.id_of(crate).number();
    co_await on(crate.struck, cracking, crates, crate);
}
// end listing

// listing: level
struct Level : b2ContactListener {
    Level() { world.physics.SetContactListener(this); }

    void BeginContact(b2Contact* contact) override {
        for (b2Fixture* fixture : {contact->GetFixtureA(), contact->GetFixtureB()}) {
            if (Crate* crate = crates.find(Id{fixture->GetBody()->GetUserData().pointer}))
                crate->struck.send();
        }
    }

    void frame(Duration elapsed) {
        const auto after_tick = [&] {
            if (!world.group.paused())
                world.physics.Step(1.0F / 60, 8, 3);
            world.scheduler.flush();
        };
        step.advance(elapsed, [] {}, after_tick);
    }

    World world;
    FixedStep step{world.scheduler, 60};
    Roster<Crate> crates{world.scheduler, world};
};
// end listing

struct Yard : Level {
    Yard() { add_box(b2_staticBody, 0); }

    b2Body* add_box(b2BodyType type, float height) {
        b2BodyDef definition;
        definition.type = type;
        definition.position = {0, height};
        b2PolygonShape shape;
        shape.SetAsBox(0.5F, 0.5F);
        b2Body* body = world.physics.CreateBody(&definition);
        body->CreateFixture(&shape, 1);
        return body;
    }

    Crate& drop_crate(float height) {
        Crate& crate = crates.add();
        crate.body.reset(add_box(b2_dynamicBody, height));
        world.group.add(crate.machine);
        crate.machine.go(dropping, crates, crate);
        return crate;
    }

    static constexpr Duration one_frame = 16'666'667ns;
};

} // namespace

TEST_CASE_METHOD(Yard, "physics: a state sees a contact in the frame in which it happens") {
    const Crate& crate = drop_crate(6);
    const auto is_touching = [&] {
        const b2ContactEdge* edge = crate.body->GetContactList();
        return edge && edge->contact->IsTouching();
    };
    int count = 0;
    for (; !is_touching() && count < 100; ++count) {
        REQUIRE(crate.machine.is_in<dropping>());
        frame(one_frame);
    }
    CHECK(count == 60); // 5 m take 1 s
    CHECK(crate.machine.is_in<cracking>());
}

TEST_CASE_METHOD(Yard,
                 "physics: crates remove their bodies at the same instants at any frame rate") {
    std::vector<Duration> ends;
    const Watch watch = world.scheduler.observe([&](const Transition& transition) {
        if (transition.from == "cracking")
            ends.push_back(std::chrono::round<std::chrono::milliseconds>(transition.at));
    });
    drop_crate(6);
    drop_crate(21);
    const Duration elapsed = GENERATE(7ms, 100ms);
    while (world.scheduler.now() < 3s)
        frame(elapsed);
    CHECK(ends == std::vector<Duration>{1100ms, 2100ms});
    CHECK(crates.empty());
    CHECK(world.physics.GetBodyCount() == 1);
}

TEST_CASE_METHOD(Yard, "physics: a hit-stop stops the bodies, and delays a contact") {
    Crate& crate = drop_crate(6);
    Hold hit_stop = world.group.hold();
    crate.struck.send();
    frame(200ms);
    CHECK(crate.body->GetPosition().y == 6);
    CHECK(crate.machine.is_in<dropping>());
    hit_stop = {};
    CHECK(crate.machine.is_in<cracking>());
}
