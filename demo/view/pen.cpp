#include "view/pen.hpp"

#include <algorithm>

namespace demo {

Pen Pen::at(Vec2 origin) const {
    Pen pen = *this;
    pen.origin_ = to_pixels(origin);
    return pen;
}

Pen Pen::turned(float angle) const {
    Pen pen = *this;
    pen.x_ = x_ * std::cos(angle) + y_ * std::sin(angle);
    pen.y_ = y_ * std::cos(angle) - x_ * std::sin(angle);
    return pen;
}

Pen Pen::scaled(float x, float y) const {
    Pen pen = *this;
    pen.x_ = x_ * x;
    pen.y_ = y_ * y;
    return pen;
}

Vec2 Pen::to_pixels(Vec2 point) const {
    return origin_ + x_ * point.x + y_ * point.y;
}

void Pen::polygon(std::initializer_list<Vec2> corners, Colour colour) const {
    const Vec2* corner = corners.begin();
    for (std::size_t i = 2; i < corners.size(); ++i)
        canvas_->triangle({to_pixels(corner[0]), colour}, {to_pixels(corner[i - 1]), colour},
                          {to_pixels(corner[i]), colour});
}

void Pen::shade(Vec2 low, Vec2 high, Colour at_low, Colour at_high) const {
    const Canvas::Corner first{to_pixels(low), at_low};
    const Canvas::Corner opposite{to_pixels(high), at_high};
    canvas_->triangle(first, {to_pixels({high.x, low.y}), at_low}, opposite);
    canvas_->triangle(first, opposite, {to_pixels({low.x, high.y}), at_high});
}

void Pen::rounded(Vec2 low, Vec2 high, float radius, Colour colour) const {
    const Vec2 a = low + Vec2{radius, radius};
    const Vec2 b = high - Vec2{radius, radius};
    box({a.x, low.y}, {b.x, high.y}, colour);
    box({low.x, a.y}, {a.x, b.y}, colour);
    box({b.x, a.y}, {high.x, b.y}, colour);
    slice(b, radius, 0, pi / 2, colour);
    slice({a.x, b.y}, radius, pi / 2, pi, colour);
    slice(a, radius, pi, 3 * pi / 2, colour);
    slice({b.x, a.y}, radius, 3 * pi / 2, 2 * pi, colour);
}

void Pen::line(Vec2 from, Vec2 to, float width, Colour colour) const {
    const float half = width / 2;
    const float span = length(to - from);
    const Pen pen = at(from).turned(std::atan2(to.y - from.y, to.x - from.x));
    pen.box({0, -half}, {span, half}, colour);
    pen.slice({}, half, pi / 2, 3 * pi / 2, colour);
    pen.slice({span, 0}, half, -pi / 2, pi / 2, colour);
}

void Pen::disc(Vec2 centre, float radius, Colour colour) const {
    slice(centre, radius, 0, 2 * pi, colour);
}

void Pen::oval(Vec2 centre, Vec2 radii, Colour colour) const {
    at(centre).scaled(radii.x, radii.y).disc({}, 1, colour);
}

void Pen::glow(Vec2 centre, float radius, Colour colour) const {
    band(centre, 0, radius, 0, 2 * pi, colour, faded(colour, 0));
}

void Pen::slice(Vec2 centre, float radius, float from, float to, Colour colour) const {
    band(centre, 0, radius, from, to, colour, colour);
}

void Pen::arc(Vec2 centre, float radius, float width, float from, float to, Colour colour) const {
    band(centre, radius - (width / 2), radius + (width / 2), from, to, colour, colour);
}

void Pen::ring(Vec2 centre, float radius, float width, Colour colour) const {
    arc(centre, radius, width, 0, 2 * pi, colour);
}

void Pen::band(Vec2 centre, float inner, float outer, float from, float to, Colour inside,
               Colour outside) const {
    // Enough sides that none strays half a pixel from the curve.
    const float radius = std::abs(outer) * std::max(length(x_), length(y_));
    const int sides = 1 + static_cast<int>(std::abs(to - from) * (1 + (std::sqrt(radius) * 0.6F)));
    Vec2 last = polar(from, 1);
    for (int side = 1; side <= sides; ++side) {
        const Vec2 next =
            polar(from + ((to - from) * static_cast<float>(side) / static_cast<float>(sides)), 1);
        const Canvas::Corner hub{to_pixels(centre + last * inner), inside};
        const Canvas::Corner rim{to_pixels(centre + next * outer), outside};
        canvas_->triangle(hub, {to_pixels(centre + last * outer), outside}, rim);
        if (inner > 0)
            canvas_->triangle(hub, rim, {to_pixels(centre + next * inner), inside});
        last = next;
    }
}

void Pen::text(Vec2 anchor, std::string_view words, unsigned size, Colour colour,
               Align align) const {
    canvas_->text(to_pixels(anchor), words, size, colour, align);
}

void Pen::tag(Vec2 centre, std::string_view words, Colour colour) const {
    constexpr unsigned size = 15;
    const float width = canvas_->width(words, size);
    if (width == 0)
        return;
    const Pen pen = pixels().at(to_pixels(centre));
    const Vec2 corner{(width / 2) + 9, 12};
    pen.rounded(corner * -1, corner, 8, faded(ink, 0.82F));
    pen.text({}, words, size, colour);
}

void Pen::shout(Vec2 centre, std::string_view words, Colour colour) const {
    constexpr unsigned size = 28;
    const Pen pen = pixels().at(to_pixels(centre));
    for (const Vec2 offset : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 2}, Vec2{2, 2}})
        pen.text(offset, words, size, faded(ink, colour.alpha));
    pen.text({}, words, size, colour);
}

} // namespace demo
