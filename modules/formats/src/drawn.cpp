#include "drawn.hpp"

#include "keywords.hpp"

#include <algorithm>

namespace carom::formats {
namespace {

/// An edge that is not level, from its upper end to its lower.
struct Edge {
    Vec2 top;
    Vec2 bottom;

    [[nodiscard]] Vec2 at(float y) const { return {lerp(top, bottom, (y - top.y) / (bottom.y - top.y)).x, y}; }
};

std::vector<Edge> edgesOf(const std::vector<Vec2>& points) {
    std::vector<Edge> edges;
    Vec2 from = points.back();
    for (const Vec2 to : points) {
        if (from.y != to.y)
            edges.push_back(from.y < to.y ? Edge{from, to} : Edge{to, from});
        from = to;
    }
    return edges;
}

/// Every height at which an edge starts, ends or crosses another, from the top down.
std::vector<float> eventHeights(const std::vector<Edge>& edges) {
    std::vector<float> heights;
    for (const Edge& a : edges) {
        heights.insert(heights.end(), {a.top.y, a.bottom.y});
        for (const Edge& b : edges) {
            const float top = std::max(a.top.y, b.top.y);
            const float bottom = std::min(a.bottom.y, b.bottom.y);
            const float gapAbove = b.at(top).x - a.at(top).x;
            const float gapBelow = b.at(bottom).x - a.at(bottom).x;
            if (top < bottom && gapAbove > 0 && gapBelow < 0)
                heights.push_back(top + (bottom - top) * gapAbove / (gapAbove - gapBelow));
        }
    }
    std::ranges::sort(heights);
    heights.erase(std::unique(heights.begin(), heights.end()), heights.end());
    return heights;
}

/// The left and right edges of a stretch of the inside.
using Span = std::pair<const Edge*, const Edge*>;

std::vector<Span> spansBetween(const std::vector<Edge>& edges, float top, float bottom) {
    std::vector<std::pair<float, const Edge*>> crossings;
    for (const Edge& edge : edges)
        if (edge.top.y <= top && edge.bottom.y >= bottom)
            crossings.emplace_back(edge.at(top).x + edge.at(bottom).x, &edge);
    std::ranges::sort(crossings);
    std::vector<Span> spans;
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
        spans.emplace_back(crossings[i].second, crossings[i + 1].second);
    return spans;
}

void addTrapezoid(std::vector<Hitbox>& pieces, Span span, float top, float bottom) {
    const auto [left, right] = span;
    try {
        pieces.emplace_back(
            Polygon(convexHull(std::array{left->at(top), right->at(top), right->at(bottom), left->at(bottom)})));
    } catch (const Error&) {
        return; // A sliver with no area.
    }
}

/// Sweeps down the outline. Each trapezoid lasts as long as the same two edges bound it.
std::vector<Hitbox> fillEvenOdd(const std::vector<Vec2>& points) {
    const std::vector<Edge> edges = edgesOf(points);
    const std::vector<float> heights = eventHeights(edges);
    std::vector<Hitbox> pieces;
    std::map<Span, float> tops;
    for (std::size_t i = 0; i < heights.size(); ++i) {
        std::map<Span, float> next;
        if (i + 1 < heights.size())
            for (const Span& span : spansBetween(edges, heights[i], heights[i + 1]))
                next[span] = tops.contains(span) ? tops.extract(span).mapped() : heights[i];
        for (const auto& [span, top] : tops)
            addTrapezoid(pieces, span, top, heights[i]);
        tops = std::move(next);
    }
    return pieces;
}

} // namespace

Rect united(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

std::optional<Rgba> readColor(const Value& value) {
    std::string_view digits = trimmed(value.raw());
    if (digits.empty())
        return std::nullopt;
    digits.remove_prefix(digits.starts_with('#') ? 1 : 0);
    std::uint32_t bits = 0;
    const char* const end = digits.data() + digits.size();
    if ((digits.size() != 6 && digits.size() != 8) || std::from_chars(digits.data(), end, bits, 16).ptr != end) {
        value.warn(cited(value.raw()) + " is not a colour such as #ff00ff, and is ignored");
        return std::nullopt;
    }
    const auto byte = [bits](unsigned shift) { return static_cast<std::uint8_t>(bits >> shift); };
    return Rgba{byte(16), byte(8), byte(0), digits.size() == 8 ? byte(24) : std::uint8_t{255}};
}

std::vector<std::string> wordsOf(std::string_view name) {
    std::string spaced;
    bool afterSmall = false;
    for (const char letter : name) {
        const bool isCapital = letter >= 'A' && letter <= 'Z';
        const bool isSmall = (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
        if (isCapital && afterSmall)
            spaced += ' ';
        spaced += isCapital ? static_cast<char>(letter - 'A' + 'a') : isSmall ? letter : ' ';
        afterSmall = isSmall;
    }
    const std::vector<std::string_view> words = split(spaced, " ");
    return {words.begin(), words.end()};
}

std::optional<Role> roleNamedIn(std::string_view name) {
    std::optional<Role> roles;
    for (std::string word : wordsOf(name)) {
        if (word.ends_with("box") || word.ends_with("boxes"))
            word.resize(word.rfind("box"));
        if (const std::optional<Role> role = word == "trigger" ? Role::Sensor : findKeyword(word, roleWords))
            roles = roles.value_or(Role::None) | *role;
    }
    return roles;
}

Hitbox makePart(HitboxNode node, std::string_view name, const Value& source) {
    return source.blame([&] {
        std::vector<std::string_view> names = split(name, "/");
        if (!names.empty()) {
            node.name = names.back();
            names.pop_back();
        }
        Hitbox part(std::move(node));
        for (; !names.empty(); names.pop_back())
            part = Hitbox(HitboxNode{Group{{part}}, std::string(names.back())});
        return part;
    });
}

HitboxNode joined(std::vector<Hitbox> children) {
    if (children.size() == 1) {
        const HitboxNode& only = children.front().node();
        if (only == HitboxNode{only.content})
            return only;
    }
    return {Group{std::move(children)}};
}

std::optional<HitboxNode> polyline(const std::vector<Vec2>& points, const Value& source) {
    if (points.size() > limits::outlinePoints)
        source.fail("the line has more than the limit of " + std::to_string(limits::outlinePoints) + " points");
    std::vector<Hitbox> links;
    for (std::size_t i = 1; i < points.size(); ++i)
        if (points[i - 1] != points[i])
            links.push_back(source.blame([&] { return segment(points[i - 1], points[i]); }));
    if (links.empty())
        return std::nullopt;
    return joined(std::move(links));
}

std::optional<HitboxNode> filledOutline(const std::vector<Vec2>& points, const Value& source) {
    const std::vector<Vec2> hull = source.blame([&] { return convexHull(points); });
    if (hull.size() < 3)
        return polyline(hull, source);
    try {
        return polygon(points).node();
    } catch (const Error& error) {
        if (points.size() > limits::crossingOutlinePoints) {
            std::vector<Vec2> closed = points;
            closed.push_back(points.front());
            std::optional<HitboxNode> edges = polyline(closed, source);
            source.warn(error.what() + std::string("; only its edges collide, since it has too many points to fill"));
            return edges;
        }
        std::vector<Hitbox> pieces = fillEvenOdd(points);
        if (pieces.empty())
            return polyline(points, source);
        source.warn(error.what() + std::string("; it is filled by the even-odd rule"));
        return HitboxNode{Group{std::move(pieces)}};
    }
}

std::vector<Vec2> pointsInText(const Value& value) {
    const std::vector<std::string_view> numbers = split(value.raw(), " \t\r\n,{}");
    if (numbers.size() % 2 != 0)
        value.mustBe("pairs of numbers");
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        const std::optional<float> x = parseNumber<float>(numbers[i]);
        const std::optional<float> y = parseNumber<float>(numbers[i + 1]);
        if (!x || !y)
            value.fail(cited(numbers[x ? i + 1 : i]) + " is not a finite number");
        points.emplace_back(*x, *y);
    }
    return points;
}

std::vector<Vec2> pointsInList(const Value& list) {
    std::vector<Vec2> points;
    for (const Value& point : list.items())
        points.emplace_back(point.at("x").number(), point.at("y").number());
    return points;
}

} // namespace carom::formats
