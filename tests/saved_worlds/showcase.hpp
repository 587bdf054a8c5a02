// A small world that has one of everything that is saved.
#pragma once

#include <carom/collision/mover.hpp>

namespace carom::test {

using Bytes = std::vector<std::byte>;

/// The stored files were saved from this, so what it has may never change. Give a new release a new function.
struct Showcase {
    /// Runs for two seconds, in which crates fall asleep and a sword strikes, and then makes calls that await a step.
    Showcase();

    World world{
        {.gravity = {0, 980}, .walls = Walls{{{-100, -400}, {1200, 400}}, 0.5F}, .hitWindow = 3, .substeps = 6}};
    Mover mover{{.stepHeight = 3, .mass = 200}};
    BodyId level, crate, topCrate, zone, knight, dummy, walker, lift, bob, ball, ghost, cart, wheel, gone;
    JointId rope, axle;

private:
    void addScenery();
    void addFighters();
    void addLatecomers();
};

} // namespace carom::test
