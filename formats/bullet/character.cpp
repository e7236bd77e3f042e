// The character controller: a dynamic capsule without friction, whose velocity is set before each step.
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>

#include "formats/bullet/state.h"

namespace rbk::bullet {
namespace {

/// Probes are thinner than the capsule by this share of its radius, so that they start clear of what it touches.
constexpr float kSkinShare = 0.1f;
/// Nearer than this, a falling character has landed; nearer than the second, it needs no pulling down.
constexpr float kLandingGap = 0.01f, kRestingGap = 0.002f;
/// A wall is within this share of the radius, and its normal has no more than this height.
constexpr float kWallReachShare = 0.2f, kWallLean = 0.35f;
/// A surface whose normal has less height than this is no slope.
constexpr float kUprightLean = 0.05f;
/// After a wall jump the controls are not heard for this long, or holding towards the wall would undo it.
constexpr float kWallJumpSeconds = 0.25f;

struct Ground {
    uint32_t body;
    btVector3 point, normal;
    float gap;  ///< Along the normal.
};

/// One character's step.
class Controller {
public:
    Controller(State& state, Character& character)
        : state_(state),
          character_(character),
          info_(character.info),
          body_(state.bodies[info_.body]),
          search_{{state.layer_masks[body_.info.layer], false, info_.body}, true},
          skin_(info_.radius * kSkinShare),
          half_height_(std::max(0.0f, info_.height / 2 - info_.radius)) {}

    void drive() {
        btVector3 velocity = body_.object->getLinearVelocity();
        const std::optional<Ground> ground = find_ground(velocity);
        character_.state = {};
        character_.climbing_seconds -= state_.dt;
        character_.unsteered_seconds -= state_.dt;
        const btVector3 wish = get_past_obstacle(character_.walk * info_.speed, ground.has_value());
        velocity = ground ? walk(*ground, wish) : fly(velocity, wish);
        if (character_.rising && !character_.jump_held && !character_.jump_pressed && velocity.y() > 0) {
            velocity.setY(velocity.y() * info_.jump_cut);
            character_.rising = false;
        }
        character_.jump_pressed = character_.launched = false;
        body_.object->setLinearVelocity(velocity);
    }

private:
    btVector3 centre() const { return body_.placement().getOrigin(); }
    bool is_walkable(const btVector3& normal) const { return normal.y() >= btCos(info_.max_slope) - 1e-4f; }

    std::optional<Hit> sweep(const btConvexShape& shape, const btVector3& from, const btVector3& by) const {
        std::optional<Hit> nearest;
        find_on_sweep(state_, shape, btTransform(btQuaternion::getIdentity(), from), from + by, search_,
                      [&](const Hit& hit) {
                          if (to_bullet(hit.normal).dot(by) < 0 && (!nearest || hit.distance < nearest->distance))
                              nearest = hit;
                      });
        return nearest;
    }

    /// The walkable top just behind a hit, between two heights.
    std::optional<Hit> top_behind(const Hit& edge, float high, float low) const {
        btVector3 inwards = -level_part(to_bullet(edge.normal));
        const btVector3 at = level_part(to_bullet(edge.point)) + inwards.safeNormalize() * skin_;
        std::optional<Hit> top;
        find_on_ray(state_, at + up_vector() * high, at + up_vector() * low, search_, [&](const Hit& hit) {
            if (!top || hit.distance < top->distance) top = hit;
        });
        return top && is_walkable(to_bullet(top->normal)) ? top : std::nullopt;
    }

    std::optional<Ground> find_ground(const btVector3& velocity) const {
        if (character_.launched) return std::nullopt;
        const bool stood = character_.state.ground != RBK_NONE;
        const btSphereShape foot(info_.radius - skin_);
        const btVector3 from = centre() - up_vector() * half_height_;
        const float reach = stood ? std::max(info_.snap_distance, kLandingGap) : kLandingGap;
        std::optional<Ground> best;
        const btVector3 to = from - up_vector() * (std::max(reach, info_.step_height) + 4 * skin_);
        find_on_sweep(state_, foot, btTransform(btQuaternion::getIdentity(), from), to, search_, [&](const Hit& hit) {
            Ground ground{hit.body, to_bullet(hit.point), to_bullet(hit.normal), hit.distance * hit.normal.y - skin_};
            if (!is_walkable(ground.normal)) return;
            if (character_.climbing_seconds > 0) ground = {hit.body, ground.point, up_vector(), 0};
            const float leaving = (velocity - state_.bodies[hit.body].velocity_at(ground.point)).dot(ground.normal);
            if (ground.gap > reach || (!stood && leaving > 0.1f && velocity.y() > 0)) return;
            if (!best || ground.gap < best->gap) best = ground;
        });
        return best;
    }

    /// Lifts the character on to a low ledge ahead, or turns it aside from a slope that is too steep.
    btVector3 get_past_obstacle(const btVector3& wish, bool grounded) {
        const float speed = wish.length();
        if (speed < 1e-4f) return wish;
        const btCapsuleShape slim(info_.radius - skin_, 2 * half_height_);
        const btVector3 ahead = wish * (state_.dt + 2 * skin_ / speed);
        const std::optional<Hit> hit = sweep(slim, centre(), ahead);
        if (!hit || is_walkable(to_bullet(hit->normal))) return wish;

        const float soles = centre().y() - half_height_ - info_.radius;
        if (const auto top =
                grounded ? top_behind(*hit, soles + info_.step_height + kLandingGap, soles) : std::nullopt) {
            const btVector3 lift = up_vector() * (top->point.y - soles);
            const std::optional<Hit> next = sweep(slim, centre() + lift, ahead);
            if (!sweep(slim, centre(), lift + up_vector() * skin_) && (!next || is_walkable(to_bullet(next->normal)))) {
                place_body(state_, body_, btTransform(body_.placement().getBasis(), centre() + lift));
                character_.climbing_seconds = std::min(0.5f, (info_.radius + skin_) / speed + state_.dt);
                return wish;
            }
        }
        if (hit->normal.y < kUprightLean || state_.bodies[hit->body].is_dynamic()) return wish;
        const btVector3 away = level_part(to_bullet(hit->normal)).normalized();
        return wish - away * std::min(0.0f, wish.dot(away));
    }

    btVector3 walk(const Ground& ground, const btVector3& wish) {
        const btVector3 support = state_.bodies[ground.body].velocity_at(ground.point);
        character_.carried = level_part(support);
        character_.take_off = wish;
        character_.unsteered_seconds = 0;
        character_.rising = character_.jump_pressed;
        if (character_.jump_pressed) {
            character_.climbing_seconds = 0;
            return support + wish + up_vector() * info_.jump_speed;
        }
        character_.state = {ground.body, RBK_NONE, from_bullet(ground.normal)};
        body_.gravity = ground.normal * -body_.gravity.length();
        // Keeps its heading and its speed, tilted into the slope.
        btVector3 along = wish - up_vector() * (wish.dot(ground.normal) / std::max(ground.normal.y(), 0.01f));
        if (along.length2() > 0) along *= wish.length() / along.length();
        const float snap = ground.gap > kRestingGap ? ground.gap / state_.dt : 0;
        return support + along - ground.normal * snap;
    }

    btVector3 fly(btVector3 velocity, const btVector3& wish) {
        // Pulling it down to the ground is no speed to fall with.
        if (stood_ && !character_.launched) velocity.setY(std::max(velocity.y(), -info_.speed));
        btSphereShape feeler(info_.radius * (1 + kWallReachShare));
        std::optional<Hit> wall;
        find_overlaps(state_, feeler, btTransform(btQuaternion::getIdentity(), centre()), search_, [&](const Hit& hit) {
            if (std::fabs(hit.normal.y) <= kWallLean && (!wall || hit.distance < wall->distance)) wall = hit;
        });
        if (wall) character_.state = {RBK_NONE, wall->body, wall->normal};
        if (wall && character_.jump_pressed && info_.wall_jump_speed > 0) {
            character_.take_off = level_part(to_bullet(wall->normal)).normalized() * info_.wall_jump_speed;
            character_.carried = level_part(state_.bodies[wall->body].velocity_at(to_bullet(wall->point)));
            character_.unsteered_seconds = kWallJumpSeconds;
            character_.rising = true;
            velocity.setY(info_.jump_speed);
        }
        const float control = character_.unsteered_seconds > 0 ? 0 : info_.air_control;
        const btVector3 own = character_.take_off.lerp(wish, control);
        keep_sliding(velocity, own);
        return character_.carried + own + up_vector() * velocity.y();
    }

    /// Keeps the level speed that a steep slope has given it, without which it would only creep down.
    void keep_sliding(const btVector3& velocity, const btVector3& own) {
        for (const auto& [pair, contact] : state_.touching) {
            const btVector3 normal = to_bullet(contact.normal);
            if (contact.body != info_.body || normal.y() < kUprightLean || is_walkable(normal)) continue;
            const float run = level_part(normal).length();
            const btVector3 away = level_part(normal) / run;
            const float speed = std::min(velocity.dot(away), -velocity.y() * normal.y() / run);
            if (speed > 0) character_.carried += away * std::max(0.0f, speed - (character_.carried + own).dot(away));
        }
    }

    State& state_;
    Character& character_;
    const rbk_character_info& info_;
    Body& body_;
    Search search_;
    float skin_, half_height_;
    bool stood_ = character_.state.ground != RBK_NONE;
};

}  // namespace

void drive_character(State& state, Character& character) { Controller(state, character).drive(); }

bool World::steer(uint32_t character, Vector walk, bool jump) {
    if (!state_->characters.find(character) || !is_usable(walk)) return false;
    Character& steered = state_->characters[character];
    steered.walk = level_part(to_bullet(walk));
    if (steered.walk.length2() > 1) steered.walk.normalize();
    steered.jump_pressed = steered.jump_pressed || (jump && !steered.jump_held);
    steered.jump_held = jump;
    return true;
}

std::optional<CharacterState> World::character(uint32_t character) const {
    if (!state_->characters.find(character)) return std::nullopt;
    return state_->characters[character].state;
}

}  // namespace rbk::bullet
