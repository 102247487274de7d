#include "keep/story.hpp"

#include "keep/keep.hpp"

namespace demo::keep {
namespace {

// Shows the words until it is cancelled.
Task<> show(Story& story, std::string_view speaker, std::string_view words) {
    story.speaker = speaker;
    story.words = words;
    story.keep.transcript.say(speaker, words);
    const auto hide = on_exit([&] { story.words.clear(); });
    co_await never();
}

Task<> say(Story& story, std::string_view speaker, std::string_view words) {
    co_await race(show(story, speaker, words), story.keep.input.pressed(Action::attack),
                  Story::line_time);
}

} // namespace

Story::Story(Keep& world) : keep(world), machine(world.scheduler, "story") {}

State cutscene(Story& story) {
    co_await over("pan to the keep", Story::pan_time,
                  [&](float progress) { story.pan = progress; });
    co_await say(story, "warlord", "The keep is mine. Let nobody in!");
    co_await over("pan back", Story::pan_time, [&](float progress) { story.pan = 1 - progress; });
    co_await slide(story.keep.hero, road_end - road_start, Story::walk_time);
    co_yield question(story);
}

// If the player does not answer in time, the story goes straight to the gift.
State question(Story& story) {
    const Input<Action>& input = story.keep.input;
    co_await race(show(story, "hermit", "So you have come for the warlord?"),
                  on(input.pressed(Action::answer_1), advice, story),
                  on(input.pressed(Action::answer_2), rebuke, story),
                  on(Story::answer_time, gift, story));
}

State advice(Story& story) {
    co_await say(story, "hermit", "A heavy blow staggers him, but nothing stops his slam.");
    co_yield question(story);
}

State rebuke(Story& story) {
    co_await say(story, "hermit", "So said the last one. I am wearing his boots.");
    co_yield gift(story);
}

State gift(Story& story) {
    co_await say(story, "hermit", "Take this hourglass. It slows all who stand against you.");
    story.keep.hourglass.machine.go(full, story.keep.hourglass);
    co_yield opening_gate(story);
}

State opening_gate(Story& story) {
    co_await over("open the gate", Story::gate_time,
                  [&](float progress) { story.keep.gate = progress; });
}

} // namespace demo::keep
