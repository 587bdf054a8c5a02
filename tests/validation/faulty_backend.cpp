#include "faulty_backend.hpp"

#include <carom/box2d_backend/box2d_backend.hpp>

#include <map>

namespace carom::test {
namespace {

class Faulty final : public Backend, private ContactFilter {
public:
    explicit Faulty(Fault fault) : m_fault(fault) {}

    [[nodiscard]] std::string name() const override { return "faulty"; }
    [[nodiscard]] BackendLimits limits() const override { return m_inner->limits(); }
    void clear() override { m_inner->clear(); }
    void remove(std::span<const BodyId> bodies) override { m_inner->remove(bodies); }
    void place(std::span<const BodyMotion> motions) override { m_inner->place(motions); }
    void removeJoints(std::span<const JointId> joints) override { m_inner->removeJoints(joints); }

    void define(std::span<const BackendBody> bodies) override {
        std::vector<BackendBody> changed{bodies.begin(), bodies.end()};
        for (BackendBody& body : changed) {
            m_angles[body.motion.body] = body.motion.pose.angle;
            body.friction *= factor(Fault::DoubledFriction, 2);
            body.restitution *= factor(Fault::ExtraBounce, 1.05F);
            body.gravityScale *= factor(Fault::WeakGravity, 0.95F);
            body.angularDamping *= factor(Fault::IgnoredAngularDamping, 0);
            for (BodyPiece& piece : body.pieces)
                spoil(piece.material);
        }
        m_inner->define(changed);
    }

    void defineJoints(std::span<const BackendJoint> joints) override {
        std::vector<BackendJoint> changed{joints.begin(), joints.end()};
        for (BackendJoint& joint : changed) {
            spoilFrames(joint);
            spoil(joint.def);
        }
        m_inner->defineJoints(changed);
    }

    void step(const BackendInput& input, BackendOutput& output) override {
        m_filter = &input.filter;
        m_inner->step({input.seconds, input.gravity,
                       input.forces.first(m_fault == Fault::IgnoredForces ? 0 : input.forces.size()), *this},
                      output);
        for (Contact& contact : output.contacts)
            contact.manifold.normal *= factor(Fault::FlippedNormal, -1);
        for (JointLoad& load : output.jointLoads)
            load.force *= factor(Fault::HalvedLoad, 0.5F);
        if (m_fault == Fault::UnreportedContact && !output.contacts.empty())
            output.contacts.pop_back();
    }

private:
    [[nodiscard]] float factor(Fault fault, float ifSo) const { return m_fault == fault ? ifSo : 1; }

    void spoil(Material& material) const {
        if (m_fault == Fault::IgnoredPartFriction)
            material.friction.reset();
        if (m_fault == Fault::IgnoredPartBounce)
            material.restitution.reset();
        if (m_fault == Fault::IgnoredRollingResistance)
            material.rollingResistance.reset();
        if (material.surfaceSpeed)
            *material.surfaceSpeed *= factor(Fault::ReversedBelt, -1);
    }

    void spoilFrames(BackendJoint& joint) {
        constexpr Vec2 slip{2.4F, 3.2F};
        if (m_fault == Fault::WrongAnchor || m_fault == Fault::WrongPivot)
            joint.localAnchorB += rotated(slip, -m_angles[joint.b]);
        if (m_fault == Fault::WrongPivot)
            joint.localAnchorA += rotated(slip, -m_angles[joint.a]);
        if (m_fault == Fault::TiltedAxis)
            joint.localAxis = rotated(joint.localAxis, degrees(5));
    }

    void spoil(JointDef& def) const {
        const float lower = factor(Fault::IgnoredLowerLimit, 100);
        const float upper = factor(Fault::IgnoredUpperLimit, 100);
        if (def.angleLimits)
            def.angleLimits = {def.angleLimits->min * lower, def.angleLimits->max * upper};
        if (def.lengthLimits)
            def.lengthLimits = {def.lengthLimits->min * lower, def.lengthLimits->max * upper};
        const float way = factor(Fault::ReversedMotor, -1);
        const float strength = factor(Fault::WeakMotor, 0.8F);
        if (def.angularMotor)
            def.angularMotor = {def.angularMotor->speed * way, def.angularMotor->maxTorque * strength};
        if (def.linearMotor)
            def.linearMotor = {def.linearMotor->speed * way, def.linearMotor->maxForce * strength};
        if (def.spring)
            def.spring->hertz *= factor(Fault::StiffSpring, 1.2F);
    }

    [[nodiscard]] bool blocks(const BodyPiece& a, const BodyPiece& b, Vec2 normal, float depth,
                              bool pushed) const override {
        if (m_fault == Fault::LostContact && (a.part.is("weak") || b.part.is("weak")))
            return false;
        return m_fault == Fault::IgnoredFilter || m_filter->blocks(a, b, normal, depth, pushed);
    }

    Fault m_fault;
    std::unique_ptr<Backend> m_inner = box2dBackend();
    const ContactFilter* m_filter = nullptr;
    std::map<BodyId, Angle> m_angles; // As defined.
};

} // namespace

BackendFactory box2d() {
    return [] { return box2dBackend(); };
}

BackendFactory box2dWith(Fault fault) {
    return [fault] { return std::make_unique<Faulty>(fault); };
}

} // namespace carom::test
