#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace carom::laws {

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

unsigned Trial::choice(const std::string& name, unsigned count) {
    const auto chosen = static_cast<unsigned>(m_random() % count);
    m_parameters[name] = static_cast<float>(chosen);
    return chosen;
}

World Trial::world(const WorldSettings& settings) const {
    World world{settings};
    if (m_conditions.backend) {
        auto backend = m_conditions.backend();
        const std::string name = backend->name();
        world.addBackend(std::move(backend));
        world.useBackend(name);
    }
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
    return !m_measures.empty() && std::ranges::all_of(m_measures, &Measure::holds);
}

std::string Trial::summary() const {
    std::ostringstream text;
    text.precision(3);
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
