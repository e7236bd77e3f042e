// Every kind of baked constraint, as rows for Bullet's solver. Bullet's own kinds soften stiff springs, have no soft
// stops or ropes, and differ in their signs and in the frame of a cone.
#pragma once

#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "formats/bullet/convert.h"

class btConstraintSolver;

namespace rbk::bullet {

class Constraint : public btTypedConstraint {
public:
    /// The bodies in `baked` are the world's indices.
    Constraint(const rbk_constraint_info& baked, btRigidBody& a, btRigidBody& b, float dt);

    const rbk_constraint_info& info() const { return info_; }
    ConstraintState state() const;
    /// After a step: whether its load was over a breaking threshold.
    bool is_overloaded() const;
    /// Whether a motor or a drive asks for a speed.
    bool is_motoring() const;

    bool in_world = false;

    void getInfo1(btConstraintInfo1* counts) override;
    void getInfo2(btConstraintInfo2* out) override;
    void setParam(int, btScalar, int) override {}
    btScalar getParam(int, int) const override { return 0; }

private:
    /// One number that the constraint governs. Its rate is the sum of these three's products with B's velocity less
    /// A's, and with each body's angular velocity.
    struct Coordinate {
        float value;
        btVector3 linear, angular_a, angular_b;
    };
    /// Asks for the coordinate's rate to be `rate - softness * impulse`, with the impulse from `least` to `most`.
    struct Row {
        Coordinate along;
        float rate, least, most, softness;
    };

    btTransform frame_a() const { return m_rbA.getWorldTransform() * frame_a_; }
    btTransform frame_b() const { return m_rbB.getWorldTransform() * frame_b_; }
    Coordinate shift_along(const btVector3& axis, const btVector3& point_a) const;
    void add_rows(const Coordinate& along, const rbk_freedom& freedom, bool wraps);
    void add_spring(const Coordinate& along, float stretch, float stiffness, float damping, float velocity, float least,
                    float most);
    void add_pivot();
    void add_turns();
    void add_cone();

    rbk_constraint_info info_;
    btTransform frame_a_, frame_b_;
    float dt_;
    btVector3 angles_ = zero_vector();                         ///< At the last step, to count whole turns.
    btVector3 arm_a_ = zero_vector(), arm_b_ = zero_vector();  ///< From each centre to the anchor, in the last step.
    std::vector<Row> rows_;
    btJointFeedback load_;
};

/// Bullet's solver, reading the `cfm` of a Constraint's rows as their softness.
std::unique_ptr<btConstraintSolver> make_solver();

}  // namespace rbk::bullet
