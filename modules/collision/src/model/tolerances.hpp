/// The lengths, speeds and counts by which a step decides things.
#pragma once

#include <cstdint>

namespace carom::detail::tolerance {

/// px. Solids this near get a contact before they touch, and a reported contact ends beyond it.
inline constexpr float contactMargin = 0.5F;
/// px. Less than this is no gap: a time of impact is found to within it, and an overlap ends beyond it.
inline constexpr float touch = 1.F / 1024;
/// px. Solids that already touch may sink this much further before it counts as another impact.
inline constexpr float sink = 0.1F;
/// px. A body that slides past a corner and overlaps it by less than this does not catch on it.
inline constexpr float graze = 0.15F;
/// px. Until two bodies have moved this far against each other, their contact points are not worked out again.
inline constexpr float reuse = 0.1F;
/// px. A body that is deeper than this in a one-way part is passing through it.
inline constexpr float oneWayDepth = 1;
/// The least cosine between a contact's normal and the side from which a one-way part blocks.
inline constexpr float oneWayFacing = 0.5F;
/// In a pile, a body that does not bounce may run this far into another before the next step's contact stops it:
/// a share of its width, and at most so many px. Exact impacts there would only cascade.
inline constexpr float pileGive = 0.25F;
inline constexpr float mostPileGive = 2;
/// px by which a contact prefers the face of a body that is not dynamic, so that a floor's normal does not wobble.
inline constexpr float floorFavour = 0.05F;
/// px/s. With no gravity, anything faster bounces.
inline constexpr float slowestBounce = 0.1F;

/// px of overlap that are not pushed out.
inline constexpr float slop = 0.005F;
/// px/s at which overlap is pushed out, at most.
inline constexpr float pushSpeed = 480;
/// Lasting contacts that one body starts with others that it overlaps deeply.
inline constexpr std::uint32_t deepContacts = 8;

/// Bounces of one body in one step. An impact that does not bounce counts as `deadImpact` of them.
inline constexpr std::uint32_t impactsPerBody = 512;
inline constexpr std::uint32_t deadImpact = 16;
/// Impacts of a whole step: so many, and so many more for each active body.
inline constexpr std::uint32_t impactsPerStep = 2048;
inline constexpr std::uint32_t impactsPerActiveBody = 16;
/// What each body may still do once a jam elsewhere has used those up.
inline constexpr std::uint32_t reservedImpacts = 48;

/// px/s. A body that gravity presses on something is at rest below this speed; any other, below `stillSpeed`.
inline constexpr float restSpeed = 1;
inline constexpr float stillSpeed = 0.01F;
/// Seconds at rest before an island sleeps.
inline constexpr float sleepDelay = 0.5F;
/// Seconds for which a kinematic body stays active after it last changed, in case it changes again.
inline constexpr float idleDelay = 0.25F;

// Joints

/// A joint's stiffness in a substep, as a multiple of the mass that it joins. Double precision has room for the first.
/// Joints in a loop may contradict each other or be pulled dead straight, so they give a little: 0.25 px under 60,000
/// times that mass's weight.
inline constexpr double treeRigidity = 1e9;
inline constexpr double loopRigidity = 4096;
/// Joints are solved directly if no body then has to be coupled to more than so many others, which costs their square.
inline constexpr std::uint32_t directNeighbours = 8;
/// px and radians by which one substep may miss a joint or its limit before it is solved again.
inline constexpr double jointDrift = 0.02;
inline constexpr double jointTwist = 0.003;
/// px and radians past which a joint counts as open, and is closed by moving its bodies, which gives them no speed.
inline constexpr double jointGap = 0.25;
inline constexpr double jointBend = 0.01;
/// Per second: an open joint closes by this share of its gap, and by at least `pushSpeed` or `jointClosingSpin`.
inline constexpr double jointClosingRate = 6;
inline constexpr double jointClosingSpin = 9;
/// Radians that a jointed body may turn in one substep. A faster articulation takes shorter ones, up to so many in the
/// place of one.
inline constexpr double jointTurn = 0.25;
inline constexpr std::uint32_t mostJointSubsteps = 64;
/// Solutions of one substep, while limits and motors settle which of them hold. The last half only take hold.
inline constexpr std::uint32_t jointRounds = 10;
/// The springs of a net: the most radians a second and a substep, at which iteration is still stable, and their damping
/// ratio.
inline constexpr float netFrequency = 1100;
inline constexpr float netTurn = 1.85F;
inline constexpr float netDamping = 2;
/// px/s, or radians a second, at which a net closes a gap that its load does not explain.
inline constexpr float netClosingSpeed = 120;

// Fields, explosions and impact events

/// px/s. A body that only a field holds up is at rest below this speed. It is less than `restSpeed`, since nothing but
/// its speed tells a body that floats from one that slowly drifts.
inline constexpr float floatSpeed = 0.25F;
/// px. A field takes a body with no area, such as a segment, to be this much fatter, to find the share that is inside.
inline constexpr float hairline = 0.05F;
/// An explosion meets each shape with at least this many rays, at most so many radians apart. That finds the width of
/// a box or a circle to within 0.5%.
inline constexpr double raysPerShape = 16;
inline constexpr double widestRayGap = 0.04;
/// px. To an explosion, shapes that are this close along a ray have one surface.
inline constexpr float flush = 0.01F;
/// px/s. A slower blow is never an impact event, so that bodies at rest are silent at any impact speed.
inline constexpr float quietSpeed = 1;
/// Pushes between two parts are one blow if they come within this share of a step, and the cosine between their
/// normals is above the second number. So a box that lands on two tiles makes one sound.
inline constexpr float sameBlowTime = 0.02F;
inline constexpr float sameBlowFacing = 0.9F;

// Time

/// Seconds. Shorter steps are rounded up to this, so that a move divided by the step stays finite.
inline constexpr float shortestStep = 1e-7F;
/// A frame or an interval is over after this share of it, so six steps of 1/60 s fill 0.1 s however they were rounded.
inline constexpr double nearlyOver = 0.99999;
/// Frames that a clip may pass in one step, since durations may be tiny.
inline constexpr int framesPerStep = 4096;

// Sensors and hits

/// A part that is swept between two poses is tested at most this often in a step, however fast it goes.
inline constexpr float poseSamples = 8192;
/// Searches for the first touch of two turning parts, before they are taken to miss.
inline constexpr int turningSearches = 16;
/// The share of a step before a strike at which the bodies' motion is read, so that a bounce at that time is left out.
inline constexpr float justBefore = 1e-4F;

/// px. The thickness of the world's walls: enough to hold a body that is put well outside them.
inline constexpr float wallThickness = 1024;

} // namespace carom::detail::tolerance
