#include "laws.hpp"

#include <algorithm>

namespace carom::laws {

Trial Law::attempt(const Conditions& conditions, unsigned seed) const {
    Trial trial{conditions, seed * 100 + static_cast<unsigned>(number)};
    try {
        body(trial);
    } catch (const Error& error) {
        trial.refuse(error.what());
    }
    return trial;
}

std::vector<Law> allLaws() {
    std::vector<Law> laws;
    for (const auto& some : {impactLaws(), flightLaws(), contactLaws(), stackLaws(), crowdLaws(), seamLaws(),
                             swingLaws(), jointLaws(), surfaceLaws()})
        laws.insert(laws.end(), some.begin(), some.end());
    std::ranges::sort(laws, {}, &Law::number);
    return laws;
}

} // namespace carom::laws
