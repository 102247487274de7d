#include "arena/arena_scene.hpp"

namespace demo {

ArenaScene::ArenaScene(const Stage& stage)
    : duelist(stage.scheduler), orc(stage.scheduler, duelist.position),
      referee(stage.scheduler, "referee"), stage_(stage) {}

void ArenaScene::start() {
    duelist.machine.go(duelist::idle, duelist);
    orc.machine.go(orc::idle, orc);
    referee.go(&ArenaScene::judging, this);
}

void ArenaScene::feed(Action action, bool down) {
    if (down && action == Action::orc_walk)
        orc.machine.go(orc::walk, orc);
    else if (down && action == Action::orc_run)
        orc.machine.go(orc::run, orc);
    else if (down && action == Action::orc_attack)
        orc.machine.go(orc::attack, orc);
    else
        duelist.input.set(action, down ? 1.0F : 0.0F);
}

std::vector<Character> ArenaScene::characters() const {
    const Vec2 chest{0, 1};
    return {{&duelist.machine, duelist.position + chest}, {&orc.machine, orc.position + chest}};
}

State ArenaScene::judging() {
    co_await all(count(duelist.struck, duelist_points, "Point to the duelist!"),
                 count(orc.struck, orc_points, "Point to the orc!"));
}

Task<> ArenaScene::count(Signal<>& struck, int& points, std::string_view call) {
    for (;;) {
        checkpoint();
        co_await struck.when([&] { return nearer_than(reach, duelist.position, orc.position); });
        ++points;
        stage_.transcript.say("referee", call);
    }
}

} // namespace demo
