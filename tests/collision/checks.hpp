// What keeps the collision tests short.
#pragma once

#include "scenes.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <ostream>

namespace carom {

inline std::ostream& operator<<(std::ostream& out, Vec2 v) {
    return out << '(' << v.x << ", " << v.y << ')';
}

inline std::ostream& operator<<(std::ostream& out, BodyId body) {
    return out << "body " << body.index << '.' << body.generation;
}

} // namespace carom

namespace carom::test {

/// For `CHECK(point == Near{{x, y}})`.
struct Near {
    Vec2 point;
    float within = 0.01F;

    friend bool operator==(Vec2 actual, const Near& near) { return length(actual - near.point) <= near.within; }
    friend std::ostream& operator<<(std::ostream& out, const Near& near) {
        return out << near.point << " within " << near.within;
    }
};

inline BodyId addStatic(World& world, const Hitbox& hitbox, Vec2 position = {}) {
    return world.create({.type = BodyType::Static, .hitbox = hitbox, .position = position});
}

inline BodyId addKinematic(World& world, const Hitbox& hitbox, Vec2 position = {}, Vec2 velocity = {}) {
    return world.create({.type = BodyType::Kinematic, .hitbox = hitbox, .position = position, .velocity = velocity});
}

/// Without friction.
inline BodyId addDynamic(World& world, const Hitbox& hitbox, Vec2 position = {}, Vec2 velocity = {}) {
    return world.create({.hitbox = hitbox, .position = position, .velocity = velocity, .friction = 0});
}

using Steps = std::vector<int>;

/// In which steps, counted from 1, things happened.
struct Diary {
    Steps begins;
    Steps ends;
    Steps partBegins;
    Steps partEnds;
    Steps strikes;
    std::vector<Hit> hits;
};

inline Diary run(World& world, int steps) {
    Diary diary;
    for (int step = 1; step <= steps; ++step) {
        world.step();
        for (const TouchEvent& event : world.bodyEvents())
            (event.phase == TouchPhase::Begin ? diary.begins : diary.ends).push_back(step);
        for (const TouchEvent& event : world.partEvents())
            (event.phase == TouchPhase::Begin ? diary.partBegins : diary.partEnds).push_back(step);
        diary.strikes.insert(diary.strikes.end(), world.hits().size(), step);
        diary.hits.insert(diary.hits.end(), world.hits().begin(), world.hits().end());
    }
    return diary;
}

inline constexpr std::array everyBroadPhase{BroadPhase::Auto, BroadPhase::Pairwise, BroadPhase::Hash, BroadPhase::Bsp,
                                            BroadPhase::Bvh};

} // namespace carom::test
