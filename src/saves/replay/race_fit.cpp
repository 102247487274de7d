#include "saves/replay/race_fit.hpp"

#include "saves/record/wait_shape.hpp"

#include <algorithm>
#include <span>

namespace costate::detail {
namespace {

struct Shape {
    std::string_view head;
    std::vector<Shape> parts;
};

/// No wait that is written by hand is past these, and they keep a damaged save from taking long.
constexpr int deepest_shape = 8;
constexpr std::size_t longest_shape = 4096;

Shape take_shape_text(std::string_view& text, int depth) {
    Shape shape{text.substr(0, text.find_first_of("(,)")), {}};
    text.remove_prefix(shape.head.size());
    if (!text.starts_with('(') || depth == deepest_shape)
        return shape;
    do {
        text.remove_prefix(1);
        shape.parts.push_back(take_shape_text(text, depth + 1));
    } while (text.starts_with(','));
    text.remove_prefix(text.starts_with(')') ? 1 : 0);
    return shape;
}

std::optional<Shape> parse_shape(std::string_view text) {
    if (text.empty() || text.size() > longest_shape)
        return std::nullopt;
    Shape shape = take_shape_text(text, 0);
    return text.empty() ? std::optional{std::move(shape)} : std::nullopt;
}

class Fitter {
public:
    Fitter(const Wait& whole, Digest saved) noexcept : whole_(whole), saved_(saved) {}

    std::optional<WaitFit> fit(const Shape& old, const Shape& now, const Wait& wait) {
        constexpr int most_tries = 100'000;
        if (++tries_ > most_tries)
            return std::nullopt;
        WaitFit made;
        made.is_race = old.head == "race" || now.head == "race" ||
                       (old.head == "within" && now.head == "within");
        made.was_alone = now.head == "race" && old.head != "race";
        made.is_alone = old.head == "race" && now.head != "race";
        const std::span<const Shape> olds =
            made.was_alone ? std::span{&old, 1} : std::span{old.parts};
        const std::span<const Shape> news =
            made.is_alone ? std::span{&now, 1} : std::span{now.parts};
        if ((!made.is_race && (old.head != now.head || olds.size() != news.size())) ||
            (!made.is_alone && parts_of(wait).size() != news.size()))
            return std::nullopt;
        const auto fit_part = [&](std::size_t from, std::size_t to) {
            return fit(olds[from], news[to], made.is_alone ? wait : *parts_of(wait)[to]);
        };
        made.sources.resize(news.size());
        made.parts.resize(news.size());
        if (!match(made, olds.size(), fit_part))
            return std::nullopt;
        if (!made.is_alone && news.size() == olds.size() + 1)
            find_new_by_digest(made, wait, fit_part);
        return made;
    }

private:
    /// The fewer parts must be among the more, in their order. It tries that from each end.
    template <class FitPart>
    static bool match(WaitFit& made, std::size_t old_count, FitPart fit_part) {
        const std::size_t new_count = made.sources.size();
        const std::size_t fewer = std::min(old_count, new_count);
        const std::size_t more = std::max(old_count, new_count);
        for (const bool is_forward : {true, false}) {
            std::size_t found = 0;
            for (std::size_t tried = 0; tried < more && found < fewer; ++tried) {
                const std::size_t few = is_forward ? found : fewer - 1 - found;
                const std::size_t many = is_forward ? tried : more - 1 - tried;
                const auto [from, to] =
                    old_count < new_count ? std::pair{few, many} : std::pair{many, few};
                std::optional<WaitFit> part = fit_part(from, to);
                if (!part)
                    continue;
                ++found;
                if (is_forward)
                    made.parts[to] = std::move(*part);
                (is_forward ? made.sources[to].earliest : made.sources[to].latest) =
                    static_cast<int>(from);
            }
            if (found < fewer)
                return false;
        }
        return true;
    }

    /// Of branches with one shape, the new one is that without which the wait has its old digest.
    template <class FitPart>
    void find_new_by_digest(WaitFit& made, const Wait& wait, FitPart fit_part) const {
        std::vector<std::size_t> candidates;
        for (std::size_t index = 0; index < made.sources.size(); ++index) {
            if (made.sources[index].earliest != made.sources[index].latest &&
                digest_of(whole_, parts_of(wait)[index]).all == saved_.all)
                candidates.push_back(index);
        }
        if (candidates.size() != 1)
            return;
        WaitFit told = made;
        for (std::size_t to = 0; to < told.sources.size(); ++to) {
            const std::size_t from = to > candidates.front() ? to - 1 : to;
            const int source = to == candidates.front() ? -1 : static_cast<int>(from);
            std::optional<WaitFit> part = source < 0 ? WaitFit{} : fit_part(from, to);
            if (!part)
                return;
            told.sources[to] = {source, source};
            told.parts[to] = std::move(*part);
        }
        made = std::move(told);
    }

    const Wait& whole_;
    Digest saved_;
    int tries_ = 0;
};

bool has_got_nowhere(const SavedWait& wait) noexcept {
    return !wait.json;
}

} // namespace

std::optional<WaitFit> fit_wait(const SavedStep& saved, std::string_view shape, const Wait& wait) {
    const std::optional<Shape> old = parse_shape(saved.shape);
    const std::optional<Shape> now = parse_shape(shape);
    return old && now ? Fitter{wait, saved.digest}.fit(*old, *now, wait) : std::nullopt;
}

std::optional<Json> refit_result(const WaitFit& fit, const Json& result) {
    if (!fit.is_race) {
        // Of the others, only an `all` has a result for each of its parts.
        Json refitted = result;
        for (std::size_t index = 0; fit.parts.size() > 1 && index < fit.parts.size(); ++index) {
            if (!result.is_array() || result.size() != fit.parts.size())
                break;
            std::optional<Json> part = refit_result(fit.parts[index], result[index]);
            if (!part)
                return std::nullopt;
            refitted[index] = std::move(*part);
        }
        return refitted;
    }
    const bool is_pair = result.is_array() && result.size() == 2;
    const auto winner = fit.was_alone ? 0
                        : is_pair     ? integer_from_json(result[0], 0, most_items)
                                      : std::nullopt;
    const auto source =
        std::ranges::find(fit.sources, winner.value_or(most_items), &WaitFit::Source::earliest);
    if (source == fit.sources.end() || source->latest != source->earliest)
        return std::nullopt;
    const auto index = static_cast<std::size_t>(source - fit.sources.begin());
    std::optional<Json> part = refit_result(fit.parts[index], fit.was_alone ? result : result[1]);
    if (!part || fit.is_alone)
        return part;
    return Json(Json::array_t{index, std::move(*part)});
}

std::optional<SavedWait> refit_wait(const WaitFit& fit, const SavedWait& saved,
                                    std::deque<Json>& results) {
    SavedWait refitted = fit.was_alone ? SavedWait{} : saved;
    if (refitted.result) {
        std::optional<Json> result = refit_result(fit, *saved.result);
        if (!result)
            return std::nullopt;
        refitted.result = &results.emplace_back(std::move(*result));
        return refitted;
    }
    const SavedWait untouched;
    const auto old_part = [&](int place) -> const SavedWait& {
        const auto index = static_cast<std::size_t>(place);
        return place < 0                    ? untouched
               : fit.was_alone              ? saved
               : index < saved.parts.size() ? saved.parts[index]
                                            : untouched;
    };
    refitted.parts.clear();
    for (std::size_t index = 0; index < fit.sources.size(); ++index) {
        const auto [earliest, latest] = fit.sources[index];
        if (earliest != latest &&
            !(has_got_nowhere(old_part(earliest)) && has_got_nowhere(old_part(latest))))
            return std::nullopt;
        std::optional<SavedWait> part = refit_wait(fit.parts[index], old_part(earliest), results);
        if (!part)
            return std::nullopt;
        part->is_new = part->is_new || earliest < 0;
        refitted.parts.push_back(std::move(*part));
    }
    return fit.is_alone ? std::move(refitted.parts.front()) : std::move(refitted);
}

} // namespace costate::detail
