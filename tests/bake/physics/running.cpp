#include "tests/bake/physics/running.h"

#include <stdexcept>

namespace rigbake::test {
namespace {

template <class T>
T granted(std::optional<T> result) {
    if (!result) throw std::runtime_error("the Bullet library refuses it");
    return std::move(*result);
}

}  // namespace

std::string filled(std::string_view text, std::initializer_list<double> numbers) {
    std::string result(text);
    for (const double number : numbers) result.replace(result.find('@'), 1, fmt::format("{}", number));
    return result;
}

bullet::World world_for(const Cooked& cooked) {
    cooked.handle();  // Throws with the reason, if the bake failed.
    return granted(bullet::World::create(cooked.asset));
}

bullet::Instance add_to(bullet::World& world, const Cooked& cooked, const rbk_placement& placement) {
    return granted(world.add(cooked.asset, placement));
}

const Cooked& sample_ragdoll() {
    static const Cooked kRagdoll(R"({"ragdoll": true})", {imported("samples/character.glb")});
    return kRagdoll;
}

Running::Running(const std::string& physics)
    : cooked(R"({"physics": {)" + physics + "}}"), world(world_for(cooked)), instance(add_to(world, cooked)) {}

void Running::run(uint32_t steps) {
    for (uint32_t step = 0; step < steps; ++step) {
        world.step();
        log.insert(log.end(), world.events().begin(), world.events().end());
    }
}

std::vector<bullet::Event> Running::logged(bullet::EventType type) const {
    std::vector<bullet::Event> events = log;
    std::erase_if(events, [type](const bullet::Event& event) { return event.type != type; });
    return events;
}

bullet::BodyState Running::body(uint32_t index) const { return granted(world.body(index)); }
bullet::ConstraintState Running::constraint() const { return granted(world.constraint(0)); }
bullet::CharacterState Running::character() const { return granted(world.character(0)); }

}  // namespace rigbake::test
