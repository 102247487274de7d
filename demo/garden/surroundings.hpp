#pragma once

namespace demo {

struct Bomb;
struct Flytrap;

/// What bombs and flytraps need of their world, be it the garden or the swarm.
class Surroundings {
public:
    Surroundings() = default;
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;
    virtual ~Surroundings() = default;

    virtual void explode(Bomb& bomb) = 0;
    virtual void bite(const Flytrap& flytrap) = 0;
};

} // namespace demo
