#include <carom/fitting/accuracy.hpp>

#include "accuracy/truth.hpp"

#include <carom/collision/world.hpp>

#include <chrono>
#include <cmath>
#include <random>

namespace carom {
namespace {

using namespace accuracy;

constexpr std::size_t probesPerTurn = 50;
/// px: the half size of a probe, and how far it stands off the pixel that it aims at.
constexpr Extent halfSizes{0.5, 4};
constexpr Extent standOffs{-2, 4};
/// px: a probe this near to just touching is drawn again.
constexpr double graze = 0.01;

/// A side of a solid pixel that has a clear one beyond it.
struct Face {
    std::int16_t x = 0;
    std::int16_t y = 0;
    std::int16_t quarterTurns = 0; ///< From the x axis to the outward direction.
};

std::vector<Face> facesOf(const PixelMask& mask) {
    std::vector<Face> faces;
    for (std::int16_t y = 0; y < static_cast<std::int16_t>(mask.height()); ++y) {
        for (std::int16_t x = 0; x < static_cast<std::int16_t>(mask.width()); ++x) {
            if (!mask.isSolid(x, y))
                continue;
            const std::array solidBeside{mask.isSolid(x + 1, y), mask.isSolid(x, y + 1), mask.isSolid(x - 1, y),
                                         mask.isSolid(x, y - 1)};
            for (std::size_t side = 0; side < solidBeside.size(); ++side)
                if (!solidBeside[side])
                    faces.push_back({x, y, static_cast<std::int16_t>(side)});
        }
    }
    return faces;
}

Spot turned(Spot spot, double angle) {
    return {spot.x * std::cos(angle) - spot.y * std::sin(angle), spot.x * std::sin(angle) + spot.y * std::cos(angle)};
}

/// A probe in the mask's coordinates.
struct TurnedBox {
    Spot center;
    Spot half;
    double angle = 0;

    [[nodiscard]] Ring ring(double margin) const {
        Ring corners;
        for (const Spot sign : {Spot{-1, -1}, Spot{1, -1}, Spot{1, 1}, Spot{-1, 1}}) {
            const Spot offset = turned({sign.x * (half.x + margin), sign.y * (half.y + margin)}, angle);
            corners.push_back({center.x + offset.x, center.y + offset.y});
        }
        return corners;
    }

    /// Where it is in the world, once the mask is turned about its origin.
    [[nodiscard]] Probe probe(double turn) const {
        const auto rounded = [](Spot spot) { return Vec2{static_cast<float>(spot.x), static_cast<float>(spot.y)}; };
        return {Box{{}, rounded(half) * 2}, {rounded(turned(center, turn)), radians(angle + turn)}};
    }
};

struct Question {
    Probe probe;
    bool hits = false; ///< By the pixels.
};

/// Draws probes near the edge of the solid area.
class Examiner {
public:
    Examiner(const PixelMask& mask, std::uint64_t seed) : m_truth(mask), m_faces(facesOf(mask)), m_random(seed) {}

    double anyAngle() { return draw({-std::numbers::pi, std::numbers::pi}); }

    Question ask(double turn) {
        for (;;) {
            const TurnedBox box = anyBox();
            if (const bool hits = m_truth.touches(box.ring(-graze)); hits || !m_truth.touches(box.ring(graze)))
                return {box.probe(turn), hits};
        }
    }

private:
    double draw(Extent extent) {
        return extent.least + (extent.greatest - extent.least) * (static_cast<double>(m_random() >> 11U) * 0x1p-53);
    }

    TurnedBox anyBox() {
        const Face face = m_faces[m_random() % m_faces.size()];
        const double outward = (face.quarterTurns + draw({-0.5, 0.5})) * std::numbers::pi / 2;
        TurnedBox box{{}, {draw(halfSizes), draw(halfSizes)}, anyAngle()};
        const Spot axis = turned({1, 0}, outward - box.angle);
        const double reach = std::abs(axis.x) * box.half.x + std::abs(axis.y) * box.half.y;
        const Spot offset = turned({0.5 + reach + draw(standOffs), 0}, outward);
        box.center = {face.x + 0.5 + offset.x, face.y + 0.5 + offset.y};
        return box;
    }

    Truth m_truth;
    std::vector<Face> m_faces;
    std::mt19937_64 m_random;
};

std::size_t testsFor(const World& world, std::span<const Question> questions) {
    Counters counters;
    const QueryFilter filter{.counters = &counters};
    for (const Question& question : questions)
        static_cast<void>(world.overlapAny(question.probe, filter));
    return counters.gateTests + counters.leafTests;
}

/// Adds totals to `result`, which the caller turns into means.
void examine(World& world, std::span<const Question> questions, QueryAccuracy& result) {
    world.setGates(false);
    result.testsWithoutGates += static_cast<double>(testsFor(world, questions));
    world.setGates(true);
    result.testsWithGates += static_cast<double>(testsFor(world, questions));
    const auto start = std::chrono::steady_clock::now();
    for (const Question& question : questions) {
        const bool reported = world.overlapAny(question.probe);
        result.trueHits += question.hits ? 1 : 0;
        result.missedHits += question.hits && !reported ? 1 : 0;
        result.falseHits += reported && !question.hits ? 1 : 0;
    }
    result.microseconds += std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

QueryAccuracy measureQueries(const PixelMask& mask, const Hitbox& hitbox, const QueryTrial& trial) {
    if (trial.poses == 0)
        throw Error("a trial needs at least one pose");
    checkMeasurable(hitbox, mask);
    Examiner examiner{mask, trial.seed};
    World world;
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = hitbox});
    QueryAccuracy result;
    std::vector<Question> questions;
    for (std::size_t asked = 0; asked < trial.poses; asked += questions.size()) {
        const double turn = examiner.anyAngle();
        world.teleport(body, Pose{{}, radians(turn)});
        questions.clear();
        while (questions.size() < std::min(probesPerTurn, trial.poses - asked))
            questions.push_back(examiner.ask(turn));
        examine(world, questions, result);
    }
    for (double* total : {&result.testsWithGates, &result.testsWithoutGates, &result.microseconds})
        *total /= static_cast<double>(trial.poses);
    return result;
}

} // namespace carom
