#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace carom::laws {
namespace {

/// A thousand boxes in five courses, laid like bricks so that they are one island.
void layCompany(World& world, Vec2 floor) {
    const Hitbox brick = box({16, 16});
    for (int course = 0; course < 5; ++course) {
        for (int index = 0; index < 202 - course; ++index) {
            const Vec2 offset{16.2F * static_cast<float>(index) + 8.1F * static_cast<float>(course) + 8,
                              16 * static_cast<float>(course) + 8};
            world.create({.hitbox = brick, .position = floor - offset, .friction = 0.6F});
        }
    }
}

/// A block of a thousand boxes on the bottom wall, which meet only each other and the walls.
void packCompany(World& world, const Rect& inside) {
    const float side = std::min(inside.size().x, inside.size().y) / 50;
    const Hitbox brick = box({side, side}).layer({31}).mask({31});
    for (int row = 0; row < 25; ++row) {
        for (int column = 0; column < 40; ++column) {
            const Vec2 cell{static_cast<float>(column) + 1, static_cast<float>(row) + 0.5F};
            world.create({.hitbox = brick, .position = inside.max - cell * side});
        }
    }
}

void addCompany(World& world, std::optional<Vec2> floor) {
    if (floor) {
        layCompany(world, *floor);
    } else if (const std::optional<Walls>& walls = world.settings().walls) {
        packCompany(world, walls->inside);
    } else {
        const Vec2 farAway{-30'000, -30'000};
        world.create({.type = BodyType::Static, .hitbox = box({0, 50}, {2 * companyWidth, 100}), .position = farAway});
        layCompany(world, farAway);
    }
}

} // namespace

void keepWorst(std::vector<Measure>& measures, const Measure& measure) {
    const auto known = std::ranges::find(measures, measure.quantity, &Measure::quantity);
    if (known == measures.end())
        measures.push_back(measure);
    else
        known->error = std::max(known->error, measure.error);
}

double Trial::fraction() {
    return static_cast<double>(m_random()) / std::mt19937::max();
}

double Trial::fractionFavoringEnds() {
    return std::clamp((fraction() - 0.1) / 0.8, 0.0, 1.0);
}

float Trial::between(const std::string& name, float low, float high) {
    return m_parameters[name] = static_cast<float>(low + (high - low) * fractionFavoringEnds());
}

float Trial::scaleBetween(const std::string& name, float low, float high) {
    return m_parameters[name] = static_cast<float>(low * std::pow(double{high} / low, fractionFavoringEnds()));
}

int Trial::count(const std::string& name, int low, int high) {
    const int chosen = low + static_cast<int>(std::lround((high - low) * fractionFavoringEnds()));
    m_parameters[name] = static_cast<float>(chosen);
    return chosen;
}

unsigned Trial::choice(const std::string& name, unsigned count) {
    const auto chosen = static_cast<unsigned>(m_random() % count);
    m_parameters[name] = static_cast<float>(chosen);
    return chosen;
}

World Trial::world(WorldSettings settings, std::optional<Vec2> floor) const {
    settings.sleep = m_conditions.sleep;
    World world{settings};
    if (m_conditions.backend) {
        auto backend = m_conditions.backend();
        const std::string name = backend->name();
        world.addBackend(std::move(backend));
        world.useBackend(name);
    }
    if (m_conditions.company)
        addCompany(world, floor);
    return world;
}

double Trial::run(World& world, double seconds, const std::function<void()>& afterStep) const {
    const auto steps = static_cast<int>(std::ceil(seconds * m_conditions.rate - 1e-4));
    for (int step = 0; step < steps; ++step) {
        world.step(stepSeconds());
        if (afterStep)
            afterStep();
    }
    return steps * double{stepSeconds()};
}

void Trial::measure(const std::string& quantity, double error, Tolerance tolerance) {
    const double size = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::abs(error);
    keepWorst(m_measures, {quantity, size, tolerance});
}

void Trial::measureRelative(const std::string& quantity, double error, double scale, double percent) {
    measure(quantity, 100 * error / scale, {percent, "%"});
}

bool Trial::holds() const {
    return !m_refusal && !m_measures.empty() && std::ranges::all_of(m_measures, &Measure::holds);
}

std::string Trial::summary() const {
    std::ostringstream text;
    text.precision(3);
    if (m_refusal)
        text << "refused: " << *m_refusal << "; ";
    for (const Measure& measure : m_measures)
        text << measure.quantity << ' ' << measure.error << measure.tolerance.unit << (measure.holds() ? " <= " : " > ")
             << measure.tolerance.amount << "; ";
    text.precision(std::numeric_limits<float>::max_digits10);
    text << "with";
    for (const auto& [name, value] : m_parameters)
        text << " [" << name << ' ' << value << ']';
    return text.str();
}

} // namespace carom::laws
