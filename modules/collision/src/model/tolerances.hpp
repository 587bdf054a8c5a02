/// The lengths, speeds and counts by which a step decides things.
#pragma once

#include <cstdint>

namespace carom::detail::tolerance {

// Touching

/// px. Solids this near get a contact before they touch, unless they are discs that only fly past each other. A
/// reported contact ends beyond it.
inline constexpr float contactMargin = 0.5F;
/// px. Less than this is no gap: a time of impact is found to within it, and an overlap ends beyond it.
inline constexpr float touch = 1.F / 1024;
/// px. Points whose gaps differ by less than this touch at the same moment.
inline constexpr float level = 0.01F;
/// The least cosine between two normals that count as one.
inline constexpr float sameNormal = 0.99999F;
/// px. Until two bodies have moved this far against each other, their contact points are not worked out again.
inline constexpr float reuse = 0.1F;
/// In a pile, where contacts are many and none has to be exact, that is this share of the smaller body's radius, up to
/// the second number of px.
inline constexpr float pileReuse = 0.06F;
inline constexpr float mostReuse = 0.75F;
/// The same for the cosine of either body's turn, since a kept contact takes turning as a straight move.
inline constexpr float reuseFacing = 0.9995F;
/// px by which a contact prefers the face of a body that is not dynamic, so that a floor's normal does not wobble.
inline constexpr float floorFavour = 0.05F;
/// px. A body that is deeper than this in a one-way part is passing through it.
inline constexpr float oneWayDepth = 1;
/// The least cosine between a contact's normal and the side from which a one-way part blocks.
inline constexpr float oneWayFacing = 0.5F;
/// px of overlap that resting on each other does not explain.
inline constexpr float deepOverlap = 2;
/// Lasting contacts that one body starts with others that it overlaps so deeply. It bounds the memory that a heap of
/// bodies on one point takes; those that get none part in later steps.
inline constexpr std::uint32_t deepContacts = 8;
/// A body that is so deep in more than this many others is lost in such a heap, and starts no other contact with it.
inline constexpr std::uint32_t heapPairs = 24;

// Seams

/// px. Pieces this near join, and one that stands this proud of its neighbour is flush with it.
inline constexpr float flush = 0.02F;
/// px that are clear of a joint between pieces. A forecast goes this far over a seam before it looks again, and doubles
/// that up to the longest stride, after which only the core is followed.
inline constexpr float seamStride = 0.25F;
inline constexpr float longestSeamStride = 16;
/// The least cosine between an inner edge's normal and that of a face which may stand in for it. It rules out the far
/// side.
inline constexpr float seamFacing = -0.9F;
/// px. A body that slides past a corner and overlaps it by less than this, and by less than a share of its own width,
/// does not catch on it.
inline constexpr float graze = 0.15F;
inline constexpr float grazeShare = 0.1F;
/// The share of its speed that a body may have towards a face, and still be sliding along it.
inline constexpr float grazeSlope = 0.05F;

// Verdicts

/// px/s. With no gravity, anything faster bounces.
inline constexpr float slowestBounce = 0.1F;
/// Radians a step. A lasting contact takes turning as a straight move, which is exact enough only below this.
inline constexpr float fastTurn = 0.3F;
/// Likewise, past which a contact that was already solved no longer says where a body's corners went.
inline constexpr float wildTurn = 0.6F;
/// px a step. An arrival that is faster is an impact, unless its contact is speculative.
inline constexpr float fastArrival = 2;
/// How far ahead speculative contacts look, in radii of the smaller body. Further off, their normals would be guesses.
inline constexpr float speculativeReach = 2;
/// px/s². A dynamic body that pushes another harder than this leans on it, and puts it in a pile.
inline constexpr float leaningRate = 60;

// The resting solver

/// The springs' frequency in radians a substep, the most in radians a second, and their damping ratio. Softer springs
/// sag, and stiffer ones tremble.
inline constexpr float stiffness = 1.25F;
inline constexpr float highestFrequency = 1250;
inline constexpr float dampingRatio = 2;
/// Multiplies the give of a spring against a wall. It is solved last and moves one body, so it can be stiffer.
inline constexpr float wallCompliance = 0.25F;
/// px of overlap at which a spring pushes hardest, so that bodies with no room do not build up force without end.
inline constexpr float mostSquash = 2;
/// px of overlap that are not pushed out.
inline constexpr float slop = 0.005F;
/// px/s at which overlap is pushed out, at most, up to a depth of `urgentDepth` px. Beyond that, the speed grows with
/// the square root of the depth: if deeper overlaps pushed no harder, bodies with no room would find no balance.
inline constexpr float pushSpeed = 480;
inline constexpr float urgentDepth = 16;
/// The share of a push that gives way, so that bodies with no room find a balance and come to rest.
inline constexpr float pushSoftness = 1;
/// px/s that are taken off a body's push, for each px by which it is more than `deepOverlap` in another. Like dry
/// friction, it keeps a jam from creeping on to ever better balances.
inline constexpr float jamGrip = 0.6F;
/// Seconds. A longer step takes off no more, since its push is no stronger either.
inline constexpr float longestGrip = 1.F / 60;
/// Iterations of that push. WorldSettings::substeps can ask for more.
inline constexpr int leastPushes = 3;
/// The least cosine between a contact's normals in two steps at which it keeps its impulses.
inline constexpr float warmStartFacing = 0.5F;
/// The most by which kept impulses are multiplied when substeps get longer. Those of a very short one are mostly noise.
inline constexpr float mostWarmStart = 4;

// Conditioning

/// A body holds up one that is this many times as heavy with no extra sweeps, and stops one of the second ratio.
inline constexpr float easyLoadRatio = 4;
inline constexpr float easyBlowRatio = 2;
/// px/s². A heavy body that pushes with its mass times this leans with all of its mass. It is below the gravity of most
/// games, so that the effort on a pile at rest does not waver with its forces.
inline constexpr float leaningAcceleration = 250;
/// px/s. A blow at this speed is as much of a burden as leaning, since the error that it leaves grows with its speed.
inline constexpr float blowSpeed = 50;
/// Per second. An overlap that no load explains counts as a blow at this times its depth, up to `blowSpeed`.
inline constexpr float overlapUrgency = 250;
/// The share of a body's burden that reaches each body that it touches.
inline constexpr float burdenFade = 0.7F;
/// The most extra sweeps in a substep, and the most burden, in a body's own masses. They bound the work.
inline constexpr float mostSweeps = 48;
inline constexpr float mostBurden = 20'000;
/// The number of sweeps before the last at which over-relaxation is 4/3. It tends to 2 before that, and ends at 1.
inline constexpr float overRelaxationSweeps = 3;
/// The burden, in a body's own masses, that adds its stiffness to a spring once more.
inline constexpr float burdenPerStiffness = 16;
/// A light burden is easy to solve, and adds that stiffness sooner: half of it at this many masses.
inline constexpr float lightBurden = 1;
/// A burden counts so many times for the springs of a jointed body, which its joints make heavier than it is.
inline constexpr float jointedBurden = 2;
/// px by which the gaps at the two ends of a face may differ before it no longer carries weight as a flat one.
inline constexpr float flatTilt = 1;
/// The most weight, in a body's own, that makes it stiffer, and how far from buckling that keeps a column.
inline constexpr float mostCarried = 128;
inline constexpr float bucklingMargin = 15;

// Impacts

/// px. Solids that already touch may sink this much further before it counts as another impact.
inline constexpr float sink = 0.1F;
/// px. Dynamic bodies that overlap by more have no impacts with each other, since their normal means little.
inline constexpr float buried = 1;
/// Rounds in which an impact's friction and its normal impulse take turns. They end sooner once one changes that
/// impulse by less than this share.
inline constexpr int frictionRounds = 8;
inline constexpr float settledImpulse = 1e-6F;
/// In a pile, a body may run this many radii of the smaller one into another before the next step's contact stops it.
/// Exact impacts there would only cascade. A body in free flight that may bounce always gets its impact.
inline constexpr float pileGive = 1;
/// Likewise the share of its width that it may sink into a wall in one step.
inline constexpr float pileSink = 0.2F;
/// The work that a body may spend in a step on impacts with dynamic bodies, and again on those with walls. An elastic
/// impact costs 1, and one that does not bounce costs `deadImpactWork`.
inline constexpr std::uint16_t impactBudget = 512;
inline constexpr float deadImpactWork = 24;
/// Multiplies that for a body in a pile, whose lasting contacts will do the rest.
inline constexpr float piledWork = 10;
/// Looking along a new path costs this for each dynamic neighbour beyond the free ones.
inline constexpr float neighbourWork = 0.5F;
inline constexpr std::uint32_t freeNeighbours = 8;
/// Kinematic walls that a body with no budget left may ride with, one after another. More means that it is crushed.
inline constexpr std::uint8_t mostRides = 4;
/// The radius of a leaf's core, as a share of the body's least width and at least in px.
inline constexpr float coreShare = 0.25F;
inline constexpr float leastCore = 0.05F;
/// The share of its width that a leaf can sink into a wall before its core needs watching. Its centre lies at least a
/// third of that width inside it.
inline constexpr float coreRoom = 0.2F;
/// The share of its distance from a wall that the centre of a touching core may lose without an impact.
inline constexpr float coreGive = 0.1F;
/// A core that is more than half in a wall regains this share of that distance with each impact.
inline constexpr float coreLift = 0.3F;

// Sleep

/// px/s. A body that gravity presses on something is at rest below this speed; any other, below `stillSpeed`.
inline constexpr float restSpeed = 1;
inline constexpr float stillSpeed = 0.01F;
/// px/s. Likewise for a body that nothing touches or damps, which would keep any speed for ever.
inline constexpr float coastSpeed = 0.001F;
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
/// The share of a substep down to which one that finds no solution is halved. It then only keeps the joints from
/// opening.
inline constexpr double leastRetry = 0.126;
/// The share of their energy that jointed bodies may gain in a substep beyond what motors and springs give, and px/s
/// that they may gain from rest. A loop that is pulled straight can magnify small corrections without bound.
inline constexpr double jointEnergyGain = 0.1;
inline constexpr double jointSpeedGain = 30;
/// Solutions of one substep, while limits and motors settle which of them hold. The last half only take hold.
inline constexpr std::uint32_t jointRounds = 10;
/// The same for a tree that is solved in vector code, and the most by which its bodies' masses may differ. The
/// contacts of a more uneven tree need the masses that its joints give them, so it is solved by itself.
inline constexpr unsigned pinTreeRounds = 6;
inline constexpr float pinTreeMassRatio = 16;
/// A lasting contact on a jointed body is solved with the mass that the joints give it if the other body has at least
/// this share of its own mass, and the contact's speed is wrong by more than so many px/s.
inline constexpr float leastPressingMass = 0.125F;
inline constexpr double pressingSlip = 0.1;
/// The same for a contact with something fixed, if the articulation has a motor or a body this many times as heavy.
inline constexpr float leastCarriedMass = 4;
/// That is done in so many rounds in a substep. In each, an articulation answers so many contacts, the heaviest first.
inline constexpr unsigned pressingRounds = 2;
inline constexpr unsigned mostPressures = 12;
/// Radians a step. A lasting contact keeps its normal through a step, so a pressed body that turns by more is followed
/// through the step by impacts.
inline constexpr double pressingTurn = 0.03;
/// px/s in a substep. A push by contacts that is larger than this is mostly taken by the joints. See
/// JointSolver::relieve.
inline constexpr float heavyKick = 200;
/// The most by which the joints may multiply a speed that only keeps two straight paths apart. More means a jam.
inline constexpr double mostLeverage = 8;
/// A motor that makes less than this share of its speed has stalled, and lets its bodies sleep.
inline constexpr double stalledMotor = 0.01;
/// px by which a jointed body's straight path may miss its true one, before it is followed in several.
inline constexpr double jointChord = 0.25;
/// The share of a substep that a brief chord lasts. It follows the bodies' true velocities, where a longer one would
/// not.
inline constexpr double briefChord = 1. / 16;
/// Planning an articulation's paths anew costs its number of bodies. In a step it may spend so much, and enough for so
/// many more plans. An impact in a pile costs so many times more, since lasting contacts will do the rest.
inline constexpr float flightBudget = 4096;
inline constexpr float leastFlights = 4;
inline constexpr float piledFlightWork = 64;
/// The share of its own mobility that a body keeps in an impact, however fast its joints hold it.
inline constexpr double leastMobility = 1e-6;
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
/// The search for a field's acceleration ends once it is right to within this share, plus so many px/s², which is what
/// rounding leaves of a light body's buoyancy. Most bodies need one try; the limits are for the very light.
inline constexpr double fieldError = 0.01;
inline constexpr double fieldNoise = 0.5;
inline constexpr int fieldRounds = 6;
inline constexpr int fieldTries = 24;
/// An explosion meets each shape with at least this many rays, at most so many radians apart. That finds the width of
/// a box or a circle to within 0.5%.
inline constexpr double raysPerShape = 16;
inline constexpr double widestRayGap = 0.04;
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

// Parts that come off

/// px², times density. A part with less, such as a segment, takes the share of its body's mass that this would.
inline constexpr float leastLimbWeight = 1e-3F;

// Sensors and hits

/// A weapon that is found deep in its target keeps the shortest way out as its normal if the cosine between that and
/// the way of the blow is above this: 30 degrees. The shortest way is exact for a flat face, and wrong only when far
/// off.
inline constexpr float blowFacing = 0.866F;

/// A part that is swept between two poses is tested at most this often in a step, however fast it goes.
inline constexpr float poseSamples = 8192;
/// px, and px for each px of a move: what rounding may do to the least gap along a sweep. Below it a cast decides.
inline constexpr float sweepDoubt = 0.01F;
/// Searches for the first touch of two turning parts, before they are taken to miss.
inline constexpr int turningSearches = 16;
/// The share of a step before a strike at which the bodies' motion is read, so that a bounce at that time is left out.
inline constexpr float justBefore = 1e-4F;

/// px. The thickness of the world's walls: enough to hold a body that is put well outside them.
inline constexpr float wallThickness = 1024;

/// px around the point of a push in which the tile that took it is looked for. It covers any backend's skin.
inline constexpr float pushedCellReach = 4;

// Characters

/// px. A solid stops a character's move only if the move would go deeper into it than this, its slop. That grows by
/// a few steps between floats for each px from the origin.
inline constexpr float moverSlop = 0.01F;
inline constexpr float moverSlopPerPixel = 4e-7F;
/// Slops by which a character may clip a corner and not catch on it. It is more than rounding leaves at a joint.
inline constexpr float moverGrazeSlops = 4;
/// Slops past a one-way surface at which a character still counts as on it. It is more than a graze.
inline constexpr float moverOneWaySlops = 5;
/// Degrees by which a floor may exceed the steepest, so that a slope of exactly the limit is a floor.
inline constexpr float moverSlopeAllowance = 0.125F;
/// The sine below which a move runs along a surface.
inline constexpr float moverParallel = 1e-4F;
/// Surfaces that one stage of a move may turn at.
inline constexpr int moverTurns = 16;
/// A walk goes in legs, and finds the floor again after each. These bound its cost: px, and a count.
inline constexpr float moverShortestLeg = 1;
inline constexpr float moverMostLegs = 64;
/// px. Platforms this near a character are remembered from move to move. A body that jumps further was teleported.
inline constexpr float moverNearby = 32;
/// px. The shortest way out of an overlap up to this deep cannot lead through a solid. A pushed body that is left
/// deeper than this in a character has not given way.
inline constexpr float moverShallow = 1;
/// A character is squeezed along a surface by up to this many times the push. In a narrower wedge it is crushed.
inline constexpr float moverSqueezeRatio = 4;
/// A character that is deep in solids is grown back from this share of its size, by this factor at a time.
inline constexpr float moverSmallestScale = 1.F / 32;
inline constexpr float moverGrowth = 1.0625F;
/// The least cosine at which a surface stops a pushed body. It slides along others, such as a ramp of 45 degrees.
inline constexpr float moverRowFacing = 0.75F;
/// Bodies of a pushed row that are followed in search of a wall. One further on is found when the row fails to move.
inline constexpr std::uint32_t moverLongestRow = 64;
/// px. A plank's share of a character's weight falls to nothing at this gap, so that the weight passes on smoothly.
inline constexpr float moverWeightGap = 2;

} // namespace carom::detail::tolerance
