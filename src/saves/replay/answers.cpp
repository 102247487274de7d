#include "saves/replay/answers.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace costate::detail {

void Answers::begin(std::span<const SavedAnswer> answers) {
    answers_ = answers;
    used_.assign(answers.size(), false);
    first_unused_ = 0;
    guessed_.clear();
    has_passed_over_ = false;
}

template <class Predicate>
const SavedAnswer* Answers::take_first(Predicate matches) {
    while (first_unused_ < answers_.size() && used_[first_unused_])
        ++first_unused_;
    for (std::size_t index = first_unused_; index < answers_.size(); ++index) {
        if (!used_[index] && matches(answers_[index])) {
            used_[index] = true;
            return &answers_[index];
        }
    }
    return nullptr;
}

const SavedAnswer* Answers::take(Query query, const Subject& subject, bool has_guard) {
    const auto machine =
        subject.machine ? bindings_.document.find_machine(subject.machine->id) : std::nullopt;
    const auto object = subject.object ? bindings_.number_of(*subject.object) : std::nullopt;
    const auto is_exact = [&](const SavedAnswer& answer) {
        return answer.query == query && answer.action == subject.action &&
               answer.machine == machine && answer.object == object;
    };
    // One of the two may not know whom: a spawn gives an empty `Machine`, for example. Or the
    // `Machine` has been given another machine since.
    const auto may_be_it = [&](const SavedAnswer& answer) {
        return answer.query == query && answer.action == subject.action &&
               (is_exact(answer) || (!answer.machine && !answer.object) ||
                (!subject.machine && !subject.object) || (answer.machine && subject.machine));
    };
    const SavedAnswer* taken =
        has_guard || bindings_.document.is_version_1 ? take_first(is_exact) : nullptr;
    taken = taken ? taken : take_first(may_be_it);
    if (taken && has_guard)
        guessed_.push_back(taken);
    return taken;
}

const SavedAnswer* Answers::take_made(ValueKind kind, std::uint32_t offset, bool has_guard,
                                      bool is_same_code) {
    bool has_passed_over = false;
    const auto is_of_kind = [kind](const SavedAnswer& answer) {
        return answer.query == Query::made && answer.kind == kind;
    };
    const auto is_in_its_place = [&](const SavedAnswer& answer) {
        const bool fits =
            is_same_code ? answer.place == offset : (answer.place == 0) == (offset == 0);
        has_passed_over = has_passed_over || (is_of_kind(answer) && !fits);
        return is_of_kind(answer) && fits;
    };
    const SavedAnswer* taken =
        has_guard && !bindings_.document.is_version_1 ? take_first(is_in_its_place) : nullptr;
    has_passed_over_ = has_passed_over_ || (taken && has_passed_over);
    taken = taken ? taken : take_first(is_of_kind);
    if (taken && has_guard)
        guessed_.push_back(taken);
    return taken;
}

std::string_view Answers::find_doubt() const {
    if (guessed_.empty())
        return {};
    // What is left, by what was asked and of whom. A null value stands for several that differ.
    using Asked =
        std::tuple<Query, std::int64_t, std::optional<std::size_t>, std::optional<std::size_t>>;
    std::map<Asked, const Json*> left;
    const auto note_left = [&](const Asked& asked, const Json* value) {
        const Json*& known = left.emplace(asked, value).first->second;
        known = known && *known == *value ? known : nullptr;
    };
    bool is_made_left = false;
    for (std::size_t index = first_unused_; index < answers_.size(); ++index) {
        const SavedAnswer& answer = answers_[index];
        if (used_[index])
            continue;
        if (answer.query != Query::made) {
            note_left({answer.query, answer.action, answer.machine, answer.object}, answer.value);
        } else if (answer.object && !bindings_.objects[*answer.object].target &&
                   std::ranges::count(guessed_, answer.kind, &SavedAnswer::kind) > 0) {
            return "cannot tell which of the objects that it made are its locals";
        }
        is_made_left = is_made_left || answer.query == Query::made;
    }
    if (has_passed_over_ && !is_made_left)
        return "cannot tell which of the objects that it made are its locals";
    const auto is_in_doubt = [&](const SavedAnswer* taken) {
        const auto other = left.find({taken->query, taken->action, taken->machine, taken->object});
        return other != left.end() && !(other->second && *other->second == *taken->value);
    };
    return std::ranges::any_of(guessed_, is_in_doubt)
               ? "cannot tell which of two calls an answer is for"
               : "";
}

} // namespace costate::detail
