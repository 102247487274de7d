#include <costate/sfml/inspector.hpp>

#include "panel.hpp"

#include <costate/detail/debug/journal.hpp>
#include <costate/detail/debug/wording.hpp>
#include <costate/inspect.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace costate::sfml {
namespace {

using namespace costate::detail::debug;
using detail::Panel;

constexpr std::size_t most_tree_rows = 20;
constexpr std::size_t most_listed = 4;
constexpr int deepest_indent = 14;
constexpr int most_lanes = 4;
constexpr std::chrono::seconds timeline_length{4};

constexpr float row = 18;
constexpr float indent = 12;
constexpr float bar_length = 80;
constexpr float left_edge = 12;
constexpr float right_edge = Inspector::width - 12;

const sf::Color backdrop{16, 19, 28, 248};
const sf::Color trough{44, 51, 68};
const sf::Color plain{226, 231, 240};
const sf::Color dim{140, 151, 173};
const sf::Color state_colour{255, 209, 102};
const sf::Color task_colour{200, 170, 255};
const sf::Color frozen_colour{125, 200, 255};
const sf::Color label_colour{150, 225, 185};
const sf::Color warning_colour{255, 125, 115};
const sf::Color timer_colour{92, 200, 140};
constexpr std::array<std::uint32_t, 8> stay_colours{0x3a6ebeff, 0xb06428ff, 0x2e8764ff, 0xb4425aff,
                                                    0x8750afff, 0x248296ff, 0x7d7a2cff, 0x66708cff};

float seconds(Duration time) {
    return std::chrono::duration<float>(time).count();
}

// Each part below is drawn from `top`, and returns where the next begins.

float draw_rule(Panel& panel, float top) {
    panel.box(left_edge, top + 5, right_edge, top + 6, trough);
    return top + 12;
}

float draw_heading(Panel& panel, float top, const Summary& machine) {
    std::string status{word_for(machine.phase)};
    if (machine.is_running())
        status =
            fmt::format("{}{:.2f} s in {}", machine.phase == Phase::running ? "" : status + ", ",
                        seconds(machine.time_in_state), machine.state);
    if (machine.is_running() && machine.speed != 1)
        status += fmt::format(", speed {:g}", machine.speed);
    const float end = panel.text_before(right_edge, top, status, dim);
    const float after =
        panel.text(left_edge, end - 8, top, machine.id == 0 ? "no machine" : machine.name, plain);
    if (!machine.group.empty())
        panel.text(after + 6, end - 8, top, fmt::format("({})", machine.group), dim);
    if (machine.error.empty())
        return top + row;
    panel.text(left_edge, right_edge, top + row, machine.error, warning_colour);
    return top + (2 * row);
}

void draw_row(Panel& panel, float top, const Row& line) {
    const Activity& activity = line.activity;
    float left = left_edge;
    for (int level = 0; level < std::min(activity.depth, deepest_indent); ++level, left += indent)
        panel.box(left + 3, top, left + 4, top + row, trough);

    float end = right_edge;
    if (activity.left) {
        const float whole = std::max(seconds(activity.length), 1e-9F);
        const float part_left = std::clamp(seconds(*activity.left) / whole, 0.0F, 1.0F);
        end -= bar_length;
        panel.box(end, top + 5, right_edge, top + 13, trough);
        panel.box(end, top + 5, end + (bar_length * part_left), top + 13,
                  activity.frozen ? frozen_colour : timer_colour);
        end = panel.text_before(end - 6, top, fmt::format("{:.2f} s left", seconds(*activity.left)),
                                plain);
    } else if (!activity.file.empty()) {
        end = panel.text_before(end, top, file_and_line(activity.file, activity.line), dim);
    }
    end -= 8;

    const bool is_state = activity.kind == Activity::Kind::state;
    const sf::Color colour = activity.frozen                         ? frozen_colour
                             : is_state                              ? state_colour
                             : activity.kind == Activity::Kind::task ? task_colour
                                                                     : plain;
    float after = panel.text(left, end, top, line.title, colour);
    const auto add = [&](std::string_view words, sf::Color words_colour) {
        if (!words.empty())
            after = panel.text(after + 6, end, top, words, words_colour);
    };
    add(is_state && activity.frozen ? "frozen" : activity.detail,
        activity.kind == Activity::Kind::value ? label_colour : dim);
    add(activity.source_destroyed ? "source destroyed" : "", warning_colour);
    add(activity.label, label_colour);
    add(line.successor, dim);
}

float draw_tree(Panel& panel, float top, std::span<const Row> tree) {
    for (const Row& line : tree.first(std::min(most_tree_rows, tree.size()))) {
        draw_row(panel, top, line);
        top += row;
    }
    if (tree.size() <= most_tree_rows)
        return top;
    panel.text(left_edge, right_edge, top, fmt::format("and {} more", tree.size() - most_tree_rows),
               dim);
    return top + row;
}

float draw_timeline(Panel& panel, float top, const Past& past) {
    const Duration now = past.until;
    const Duration since = now - timeline_length;
    const auto x = [&](Duration time) {
        const float part = seconds(std::clamp(time, since, now) - since) / seconds(timeline_length);
        return left_edge + (part * (right_edge - left_edge));
    };
    // States get their colours in the order in which the machine first entered them.
    std::map<std::string_view, std::size_t> order;
    for (const Transition& transition : past.transitions)
        if (!transition.to.empty())
            order.try_emplace(transition.to, order.size());
    int lanes = 0;
    for (const Stay& stay : lay_out(past, since)) {
        if (stay.lane >= most_lanes)
            continue;
        lanes = std::max(lanes, stay.lane + 1);
        const float y = top + (static_cast<float>(stay.lane) * (row + 2));
        const float left = x(stay.begin);
        const float right = std::max(left + 1, x(stay.end) - 1);
        const std::size_t index = order.contains(stay.state) ? order[stay.state] : order.size();
        panel.box(left, y, right, y + row, sf::Color{stay_colours[index % stay_colours.size()]});
        if (right - left > 24)
            panel.text(left + 3, right - 1, y, stay.state, sf::Color::White);
    }
    top += static_cast<float>(lanes) * (row + 2);
    for (auto ago = std::chrono::seconds{0}; ago <= timeline_length; ++ago)
        panel.box(x(now - ago) - 1, top, x(now - ago), top + 4, dim);
    panel.text(left_edge, right_edge, top + 3,
               fmt::format("{} s {}", timeline_length.count(), past.has_ended ? "earlier" : "ago"),
               dim);
    panel.text_before(right_edge, top + 3, past.has_ended ? "its end" : "now", dim);
    return top + row + 3;
}

float draw_list(Panel& panel, float top, std::span<const Transition> transitions) {
    for (const Transition& transition :
         transitions.last(std::min(most_listed, transitions.size()))) {
        const float end = panel.text_before(right_edge, top,
                                            file_and_line(transition.file, transition.line), dim) -
                          8;
        panel.text_before(left_edge + 52, top, fmt::format("{:.3f}", seconds(transition.at)), dim);
        float after = panel.text(left_edge + 62, end, top, change_of(transition), plain);
        after = panel.text(after + 8, end, top, transition.cause, dim);
        panel.text(after + 6, end, top, transition.label, label_colour);
        top += row;
    }
    return top;
}

} // namespace

Inspector::Inspector(Scheduler& scheduler, const sf::Font& font)
    : font_(&font), journal_(std::make_unique<Journal>(scheduler)) {}

Inspector::~Inspector() = default;

void Inspector::draw(sf::RenderTarget& target, const Machine& machine, sf::Vector2f corner) const {
    const bool shows_last = machine.id() == 0 && journal_->summary(journal_->followed()).is_gone;
    draw(target, shows_last ? journal_->followed() : machine.id(), corner);
}

void Inspector::draw(sf::RenderTarget& target, std::uint64_t id, sf::Vector2f corner) const {
    journal_->follow(id);
    const Summary machine = journal_->summary(id);
    Panel panel{*font_};
    float top = draw_heading(panel, 10, machine);
    if (machine.is_running())
        top = draw_tree(panel, draw_rule(panel, top), rows_of(journal_->tree(id)));
    const Past past = journal_->past(id);
    if (!past.transitions.empty() || machine.is_running())
        top = draw_timeline(panel, draw_rule(panel, top), past);
    if (!past.transitions.empty())
        top = draw_list(panel, draw_rule(panel, top), past.transitions);
    panel.draw(target, corner, {width, top + 10}, backdrop);
}

} // namespace costate::sfml
