#include "comparison.hpp"

#include <carom/validation/live_check.hpp>

namespace carom {

using namespace validation;

struct LiveCheck::Data {
    explicit Data(LiveCheckSettings given)
        : settings(std::move(given)), comparison({.reference = settings.reference, .tolerances = settings.tolerances}),
          shadow(settings.reference) {}

    LiveCheckSettings settings;
    Comparison comparison;
    Mirror shadow;
    std::vector<BodyPiece> ghosts;
    std::size_t updates = 0;
};

LiveCheck::LiveCheck(LiveCheckSettings settings) {
    if (settings.ghostSteps == 0 || settings.checkEvery == 0)
        throw Error{"live check: ghostSteps and checkEvery must be 1 or more"};
    m_data = std::make_unique<Data>(std::move(settings));
}

LiveCheck::LiveCheck(LiveCheck&&) noexcept = default;
LiveCheck& LiveCheck::operator=(LiveCheck&&) noexcept = default;
LiveCheck::~LiveCheck() = default;

void LiveCheck::update(const World& world, float seconds) {
    Data& data = *m_data;
    data.shadow.step(seconds);
    if (seconds == 0)
        return;
    const Moment now{world, seconds};
    const bool returning = data.updates % data.settings.ghostSteps == 0;
    data.shadow.follow(now, returning ? Mirror::Follow::Everything : Mirror::Follow::AllButDynamicMotion);
    data.ghosts = data.shadow.dynamicPieces();
    if (data.updates % data.settings.checkEvery == 0)
        data.comparison.compare(now, data.updates + 1);
    ++data.updates;
}

std::span<const BodyPiece> LiveCheck::ghosts() const {
    return m_data->ghosts;
}

const Findings& LiveCheck::findings() const {
    return m_data->comparison.ledger().findings();
}

} // namespace carom
