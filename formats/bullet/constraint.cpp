#include "formats/bullet/constraint.h"

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

#include <algorithm>

namespace rbk::bullet {
namespace {

/// A type that Bullet does not use, by which the solver knows our rows.
constexpr btTypedConstraintType kBakedConstraintType = MAX_CONSTRAINT_TYPE;
/// The share of a hard limit's error that one step takes back.
constexpr float kCorrection = 0.2f;
/// Up to this (omega * dt)^2 a spring is integrated explicitly, which keeps its period and energy. Stiffness beyond it
/// is integrated implicitly, which is stable and keeps the sag.
constexpr float kExplicitSpring = 0.1f;
/// Keeps divisions finite at the poles of the angles, and for a cone without width.
constexpr float kNearPole = 0.02f;

float wrapped_angle(float angle) { return std::remainder(angle, SIMD_2_PI); }

/// For Rz * Ry * Rx.
btVector3 euler_angles(const btMatrix3x3& turn) {
    return {btAtan2(turn[2][1], turn[2][2]), btAsin(-turn[2][0]), btAtan2(turn[1][0], turn[0][0])};
}

/// For swing * twist: the twist about X, and the swing's rotation vector in Y and Z.
btVector3 cone_angles(const btMatrix3x3& turn) {
    btQuaternion q;
    turn.getRotation(q);
    const btVector3 axis(0, -turn[2][0], turn[1][0]);
    const float sine = axis.length();
    const btVector3 swing = sine > 1e-6f ? axis * (btAtan2(sine, turn[0][0]) / sine) : axis;
    return {wrapped_angle(2 * btAtan2(q.x(), q.w())), swing.y(), swing.z()};
}

float beyond_hard_limits(float value, const rbk_freedom& freedom) {
    if (freedom.limit_stiffness < RBK_UNLIMITED) return 0;
    return std::max({0.0f, freedom.low - value, value - freedom.high});
}

bool is_pinned(const rbk_freedom& freedom) {
    return freedom.low == 0 && freedom.high == 0 && freedom.limit_stiffness >= RBK_UNLIMITED;
}

/// From an impulse at the end of `arm` to the velocity that turning gives that point.
btMatrix3x3 turning_mobility(const btRigidBody& body, const btVector3& arm) {
    const btMatrix3x3 cross(0, -arm.z(), arm.y(), arm.z(), 0, -arm.x(), -arm.y(), arm.x(), 0);
    return cross * body.getInvInertiaTensorWorld() * cross.transpose();
}

class SoftRowSolver : public btSequentialImpulseConstraintSolver {
    // Bullet leaves a row's softness out of its diagonal, and so diverges on any that is softer than its bodies are
    // light. This puts it in.
    void convertJoints(btTypedConstraint** constraints, int count, const btContactSolverInfo& settings) override {
        btSequentialImpulseConstraintSolver::convertJoints(constraints, count, settings);
        for (int i = 0; i < m_tmpSolverNonContactConstraintPool.size(); ++i) {
            btSolverConstraint& row = m_tmpSolverNonContactConstraintPool[i];
            const auto* owner = static_cast<const btTypedConstraint*>(row.m_originalContactPoint);
            if (owner->getConstraintType() != kBakedConstraintType || row.m_cfm == 0) continue;
            const float scale = 1 / (1 + row.m_cfm * row.m_jacDiagABInv);
            row.m_rhs *= scale;
            row.m_jacDiagABInv *= scale;
            row.m_cfm *= row.m_jacDiagABInv;
        }
    }
};

}  // namespace

std::unique_ptr<btConstraintSolver> make_solver() { return std::make_unique<SoftRowSolver>(); }

Constraint::Constraint(const rbk_constraint_info& baked, btRigidBody& a, btRigidBody& b, float dt)
    : btTypedConstraint(kBakedConstraintType, a, b),
      info_(baked),
      frame_a_(to_bullet(baked.frame_a)),
      frame_b_(to_bullet(baked.frame_b)),
      dt_(dt) {
    load_.m_appliedForceBodyA = load_.m_appliedForceBodyB = zero_vector();
    load_.m_appliedTorqueBodyA = load_.m_appliedTorqueBodyB = zero_vector();
    setJointFeedback(&load_);
}

ConstraintState Constraint::state() const {
    const btTransform relative = frame_a().inverseTimes(frame_b());
    btVector3 angles = cone_angles(relative.getBasis()), outside = zero_vector();
    if (info_.type != RBK_CONSTRAINT_TYPE_CONE) {
        angles = euler_angles(relative.getBasis());
        for (int i = 0; i < 3; ++i) angles[i] = angles_[i] + wrapped_angle(angles[i] - angles_[i]);
    }
    for (int i = 0; i < 3; ++i) outside[i] = beyond_hard_limits(relative.getOrigin()[i], info_.linear[i]);
    const float gap = std::max(outside.length(), beyond_hard_limits(relative.getOrigin().length(), info_.distance));

    // Bullet leaves out what acts along a body's locked axes, and takes torque about the centre of mass.
    const bool from_b = m_rbB.getLinearFactor() * m_rbB.getAngularFactor() == btVector3(1, 1, 1);
    const btVector3 force = from_b ? load_.m_appliedForceBodyB : -load_.m_appliedForceBodyA;
    const btVector3 torque = from_b ? load_.m_appliedTorqueBodyB : -load_.m_appliedTorqueBodyA;
    return {!isEnabled(),
            is_motoring(),
            from_bullet(angles),
            from_bullet(relative.getOrigin()),
            gap,
            from_bullet(force),
            from_bullet(torque - (from_b ? arm_b_ : arm_a_).cross(force))};
}

bool Constraint::is_overloaded() const {
    if (!isEnabled() || (info_.break_force >= RBK_UNLIMITED && info_.break_torque >= RBK_UNLIMITED)) return false;
    const ConstraintState now = state();
    return to_bullet(now.force).length() > info_.break_force || to_bullet(now.torque).length() > info_.break_torque;
}

bool Constraint::is_motoring() const {
    const auto runs = [](const rbk_freedom& f) {
        return (f.motor_force > 0 && f.motor_velocity != 0) || (f.spring_damping > 0 && f.spring_velocity != 0);
    };
    return std::any_of(info_.linear, info_.linear + 3, runs) || std::any_of(info_.angular, info_.angular + 3, runs);
}

Constraint::Coordinate Constraint::shift_along(const btVector3& axis, const btVector3& point_a) const {
    return {axis.dot(frame_b().getOrigin() - frame_a().getOrigin()), axis,
            axis.cross(point_a - m_rbA.getCenterOfMassPosition()), arm_b_.cross(axis)};
}

void Constraint::add_spring(const Coordinate& along, float stretch, float stiffness, float damping, float velocity,
                            float least, float most) {
    const float mobility = along.linear.length2() * (m_rbA.getInvMass() + m_rbB.getInvMass()) +
                           m_rbA.computeAngularImpulseDenominator(along.angular_a) +
                           m_rbB.computeAngularImpulseDenominator(along.angular_b);
    if (!(mobility > 0)) return;
    // In double precision, since an authored stiffness may be near the largest float.
    const double k = stiffness, dt = dt_;
    const double implicit = std::max(0.0, k - kExplicitSpring / (mobility * dt * dt));
    const double resistance = std::max(damping + implicit * dt, 1e-7 / (mobility * dt));
    const double force = static_cast<double>(damping) * velocity - k * stretch;
    rows_.push_back({along, static_cast<float>(force / resistance), least * dt_, most * dt_,
                     static_cast<float>(1 / (resistance * dt))});
}

void Constraint::add_rows(const Coordinate& along, const rbk_freedom& freedom, bool wraps) {
    const float x = along.value, any = SIMD_INFINITY;
    if (freedom.motor_force > 0) {
        const float most = freedom.motor_force * dt_;
        rows_.push_back({along, freedom.motor_velocity, -most, most, 0});
    }
    if (freedom.spring_stiffness > 0 || freedom.spring_damping > 0) {
        const float stretch = x - freedom.spring_target;
        add_spring(along, wraps ? wrapped_angle(stretch) : stretch, freedom.spring_stiffness, freedom.spring_damping,
                   freedom.spring_velocity, -freedom.spring_force, freedom.spring_force);
    }
    const bool locked = freedom.low == freedom.high;
    if (freedom.limit_stiffness < RBK_UNLIMITED) {
        const float stretch = x - std::max(freedom.low, std::min(x, freedom.high));
        if (!locked && stretch == 0) return;
        add_spring(along, stretch, freedom.limit_stiffness, freedom.limit_damping, 0, locked || stretch > 0 ? -any : 0,
                   locked || stretch < 0 ? any : 0);
    } else if (locked) {
        rows_.push_back({along, (freedom.low - x) * kCorrection / dt_, -any, any, 0});
    } else {
        // Inside its range it may close the whole distance to a stop, so it arrives without passing it.
        const auto closing = [this](float room) { return room * (room > 0 ? 1 : kCorrection) / dt_; };
        if (freedom.low > -RBK_UNLIMITED) rows_.push_back({along, -closing(x - freedom.low), 0, any, 0});
        if (freedom.high < RBK_UNLIMITED) rows_.push_back({along, closing(freedom.high - x), -any, 0, 0});
    }
}

// A point may be held along any three axes. Along these, no row disturbs another, so the solver needs one pass where a
// small body on a long arm would otherwise need hundreds.
void Constraint::add_pivot() {
    btMatrix3x3 axes;
    (turning_mobility(m_rbA, arm_a_) + turning_mobility(m_rbB, arm_b_)).diagonalize(axes, 1e-5f, 12);
    for (int i = 0; i < 3; ++i)
        add_rows(shift_along(axes.getColumn(i), frame_b().getOrigin()), {0, 0, RBK_UNLIMITED}, false);
}

void Constraint::add_turns() {
    const btMatrix3x3 a = frame_a().getBasis(), b = frame_b().getBasis();
    const btVector3 angles = euler_angles(a.transposeTimes(b));
    const btVector3 x = b.getColumn(0), z = a.getColumn(2);
    const btVector3 y = a * btVector3(-btSin(angles.z()), btCos(angles.z()), 0);
    const float cosine = std::max(btCos(angles.y()), kNearPole);
    const btVector3 axes[3] = {y.cross(z) / cosine, y, x.cross(y) / cosine};
    for (int i = 0; i < 3; ++i) {
        const rbk_freedom& freedom = info_.angular[i];
        const bool under_a_turn = freedom.high / 2 - freedom.low / 2 < SIMD_PI * 0.99f;
        const float near = under_a_turn ? freedom.low / 2 + freedom.high / 2 : angles_[i];
        angles_[i] = near + wrapped_angle(angles[i] - near);
        add_rows({angles_[i], zero_vector(), -axes[i], axes[i]}, freedom, freedom.high >= RBK_UNLIMITED);
    }
}

void Constraint::add_cone() {
    const btMatrix3x3 a = frame_a().getBasis(), b = frame_b().getBasis();
    const btVector3 angles = cone_angles(a.transposeTimes(b)), from = a.getColumn(0), to = b.getColumn(0);
    const btVector3 twist_axis = (from + to) / std::max(1 + from.dot(to), kNearPole);
    add_rows({angles.x(), zero_vector(), -twist_axis, twist_axis}, info_.angular[0], false);

    const btVector3 half(1, std::max(info_.angular[1].high, kNearPole), std::max(info_.angular[2].high, kNearPole));
    const btVector3 swing(0, angles.y(), angles.z());
    const float angle = swing.length(), reach = (swing / half).length();  // 1 on the ellipse
    if (!(reach > kNearPole)) return;
    const btVector3 gradient = swing / half / half / reach, outward = a * gradient.normalized();
    const btVector3 radial = a * swing / angle;
    const float sideways = outward.dot(from.cross(radial)) * (angle < 0.1f ? 1 : angle / std::max(btSin(angle), 0.1f));
    const btVector3 axis = radial * outward.dot(radial) + to.cross(radial) * sideways;
    add_rows({(reach - 1) / gradient.length(), zero_vector(), -axis, axis}, {-RBK_UNLIMITED, 0, RBK_UNLIMITED}, false);
}

void Constraint::getInfo1(btConstraintInfo1* counts) {
    rows_.clear();
    const btTransform a = frame_a(), b = frame_b();
    arm_a_ = b.getOrigin() - m_rbA.getCenterOfMassPosition();
    arm_b_ = b.getOrigin() - m_rbB.getCenterOfMassPosition();
    info_.type == RBK_CONSTRAINT_TYPE_CONE ? add_cone() : add_turns();
    if (std::all_of(info_.linear, info_.linear + 3, is_pinned)) {
        add_pivot();
    } else {
        for (int i = 0; i < 3; ++i)
            add_rows(shift_along(a.getBasis().getColumn(i), b.getOrigin()), info_.linear[i], false);
    }
    const btVector3 apart = b.getOrigin() - a.getOrigin();
    if (info_.distance.high <= 0) {
        // A length of nothing has no direction, so it is held along all three.
        rbk_freedom held = info_.distance;
        held.low = held.high = 0;
        for (int i = 0; i < 3; ++i) add_rows(shift_along(a.getBasis().getColumn(i), a.getOrigin()), held, false);
    } else if (apart.length2() > 1e-12f) {
        rbk_freedom range = info_.distance;
        if (range.low <= 0) range.low = -RBK_UNLIMITED;
        add_rows(shift_along(apart.normalized(), a.getOrigin()), range, false);
    }
    counts->m_numConstraintRows = static_cast<int>(rows_.size());
    counts->nub = 0;
}

void Constraint::getInfo2(btConstraintInfo2* out) {
    int at = 0;
    for (const Row& row : rows_) {
        for (int i = 0; i < 3; ++i) {
            out->m_J1linearAxis[at + i] = -row.along.linear[i];
            out->m_J2linearAxis[at + i] = row.along.linear[i];
            out->m_J1angularAxis[at + i] = row.along.angular_a[i];
            out->m_J2angularAxis[at + i] = row.along.angular_b[i];
        }
        out->m_constraintError[at] = row.rate;
        out->m_lowerLimit[at] = row.least;
        out->m_upperLimit[at] = row.most;
        out->cfm[at] = row.softness;
        at += out->rowskip;
    }
}

}  // namespace rbk::bullet
