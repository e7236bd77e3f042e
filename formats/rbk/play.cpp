#include "formats/rbk/play.h"

#include "formats/rbk/container.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

rbk::layout::Run append_events(const std::vector<ClipEvent>& events, std::vector<rbk::layout::EventRecord>& records,
                               FileWriter& file) {
    const rbk::layout::Run run{static_cast<uint32_t>(records.size()), static_cast<uint32_t>(events.size())};
    for (const ClipEvent& event : events) records.push_back({event.seconds + 0.0, file.name(event.name), 0});
    return run;
}

void write_motions(const std::vector<BakedMotion>& motions, FileWriter& file) {
    namespace layout = rbk::layout;
    std::vector<layout::MotionRecord> clips;
    std::vector<layout::RootKey> keys;
    std::vector<layout::EventRecord> events;
    for (uint32_t clip = 0; clip < motions.size(); ++clip) {
        const BakedMotion& motion = motions[clip];
        if (motion.flags == 0 && motion.root_keys.empty() && motion.events.empty() && motion.markers.empty()) continue;
        layout::MotionRecord& record =
            clips.emplace_back(layout::MotionRecord{clip, motion.flags, motion.root_joint, motion.base_clip,
                                                    motion.base_seconds + 0.0, narrow(motion.seam_metres)});
        store_floats(record.pivot, motion.pivot);
        record.keys = {static_cast<uint32_t>(keys.size()), static_cast<uint32_t>(motion.root_keys.size())};
        keys.insert(keys.end(), motion.root_keys.begin(), motion.root_keys.end());
        record.events = append_events(motion.events, events, file);
        record.markers = append_events(motion.markers, events, file);
    }
    if (clips.empty()) return;
    ChunkWriter<layout::MotionHeader> chunk;
    const layout::MotionHeader header{
        .clips = chunk.append(clips), .keys = chunk.append(keys), .events = chunk.append(events)};
    file.add({.tag = layout::kMotionTag}, chunk.finish(header));
}

template <class Record>
std::vector<Record> with_names(const std::vector<NamedRecord<Record>>& named, FileWriter& file) {
    std::vector<Record> records;
    for (const NamedRecord<Record>& each : named) records.emplace_back(each.record).name = file.name(each.name);
    return records;
}

template <class Header>
rbk::layout::TreeHeader append_tree(const BakedTree& tree, ChunkWriter<Header>& chunk, FileWriter& file) {
    return {.parameters = chunk.append(with_names(tree.parameters, file)),
            .layers = chunk.append(with_names(tree.layers, file)),
            .states = chunk.append(with_names(tree.states, file)),
            .nodes = chunk.append(tree.nodes),
            .inputs = chunk.append(tree.inputs),
            .transitions = chunk.append(tree.transitions),
            .conditions = chunk.append(tree.conditions)};
}

// The older version is written where it will do, so that older runtimes still play such trees.
void write_tree(const BakedTree& tree, FileWriter& file) {
    if (tree.library_clips.empty() && tree.gaits.empty()) {
        ChunkWriter<rbk::layout::TreeHeader> chunk;
        const rbk::layout::TreeHeader header = append_tree(tree, chunk, file);
        return file.add({.tag = RBK_TREE, .name = tree.name}, chunk.finish(header));
    }
    std::vector<uint32_t> names;
    names.reserve(tree.library_clips.size());
    for (const std::string& name : tree.library_clips) names.push_back(file.name(name));
    ChunkWriter<rbk::layout::WideTreeHeader> chunk;
    const rbk::layout::WideTreeHeader header{append_tree(tree, chunk, file), chunk.append(names),
                                             chunk.append(tree.gaits)};
    file.add({.tag = RBK_TREE, .name = tree.name, .version = 2}, chunk.finish(header));
}

}  // namespace

void write_play(const BakedPlay& baked, FileWriter& file) {
    write_motions(baked.motions, file);
    for (const BakedMask& mask : baked.masks) {
        ChunkWriter<rbk::layout::MaskHeader> chunk;
        const rbk::layout::MaskHeader header{.weights = chunk.append(mask.weights)};
        file.add({.tag = RBK_MASK, .name = mask.name}, chunk.finish(header));
    }
    for (const BakedTree& tree : baked.trees) write_tree(tree, file);
}

}  // namespace rigbake
