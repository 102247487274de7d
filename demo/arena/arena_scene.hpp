#pragma once

#include "arena/duelist.hpp"
#include "arena/orc.hpp"
#include "common/scene.hpp"

namespace demo {

/// A duelist driven by input, an orc driven from outside, and a referee who counts their blows.
class ArenaScene final : public Scene {
public:
    static constexpr float reach = 2.4F;

    explicit ArenaScene(const Stage& stage);

    void start() override;
    void feed(Action action, bool down) override;
    void tick() override { stage_.scheduler.tick(stage_.dt()); }
    [[nodiscard]] std::vector<Character> characters() const override;

    /// The referee's one state.
    State judging();

    void fields(auto& f) {
        f("duelist", duelist);
        f("orc", orc);
        f("duelist_points", duelist_points);
        f("orc_points", orc_points);
        f("referee", referee);
    }

    Duelist duelist;
    Orc orc;
    int duelist_points = 0;
    int orc_points = 0;
    Machine referee;

private:
    Task<> count(Signal<>& struck, int& points, std::string_view call);

    Stage stage_;
};

} // namespace demo
