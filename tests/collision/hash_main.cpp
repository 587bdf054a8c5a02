// Prints a digest of each shared scene. Any two builds of the same source must print the same.
#include "scenes.hpp"

#include <iostream>

int main() {
    using namespace carom::test;
    for (const Scene scene : everyScene) {
        std::uint64_t sum = 0;
        for (const std::uint64_t step : play(makeScene(scene, 150), {}, 120))
            sum = Random{sum ^ step}.bits();
        std::cout << nameOf(scene) << ' ' << std::hex << sum << '\n';
    }
}
