#include "bake/rig/joint_words.h"

#include <algorithm>

#include "bake/rig/names.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Each list has a space at both ends. Two words in a row also count as one, so "UpLeg" is "upleg".
constexpr std::pair<BodyWord, std::string_view> kBodyWords[] = {
    {BodyWord::kHips, " hips 腰 "},
    {BodyWord::kPelvis, " pelvis 下半身 "},
    {BodyWord::kSpine, " spine chest abdomen torso lowerback 上半身 "},
    {BodyWord::kNeck, " neck lowerneck upperneck 首 "},
    {BodyWord::kHead, " head 頭 "},
    {BodyWord::kCollar, " clavicle collar collarbone clav 肩 "},
    {BodyWord::kShoulder, " shoulder "},
    {BodyWord::kUpperArm, " upperarm uparm armupper humerus shldr 腕 "},
    {BodyWord::kArm, " arm "},
    {BodyWord::kLowerArm, " forearm lowerarm lowarm loarm armlower elbow radius ひじ "},
    {BodyWord::kHand, " hand wrist 手首 "},
    {BodyWord::kHip, " hip "},
    {BodyWord::kUpperLeg, " thigh upleg upperleg legupper femur 足 "},
    {BodyWord::kLeg, " leg "},
    {BodyWord::kLowerLeg, " calf shin knee lowerleg lowleg loleg leglower tibia ひざ "},
    {BodyWord::kFoot, " foot ankle 足首 "},
    {BodyWord::kToes, " toe toes ball つま先 "},
    {BodyWord::kPalm, " palm inhand metacarpal carpal "},
    {BodyWord::kThumb, " thumb "},
    {BodyWord::kIndex, " index "},
    {BodyWord::kMiddle, " middle mid "},
    {BodyWord::kRing, " ring "},
    {BodyWord::kLittle, " pinky pinkie little "}};
constexpr std::string_view kSideWords[][3] = {{"left", "左", "l"}, {"right", "右", "r"}};

bool is_listed(std::string_view list, const std::string& word) {
    return list.find(" " + word + " ") != std::string_view::npos;
}

BodyWord body_word(const std::string& word) {
    for (const auto& [part, list] : kBodyWords) {
        if (is_listed(list, word)) return part;
    }
    return BodyWord::kUnknown;
}

// In lower case, split at punctuation, round numbers, and where the case changes: "LHipJoint2" is l, hip, joint, 2.
std::vector<std::string> split_words(std::string_view name) {
    const auto kind = [&](size_t at) {
        const auto c = static_cast<unsigned char>(at < name.size() ? name[at] : ' ');
        return c >= 'A' && c <= 'Z'   ? 'A'
               : c >= 'a' && c <= 'z' ? 'a'
               : c >= '0' && c <= '9' ? '0'
               : c > 127              ? 'u'
                                      : ' ';
    };
    std::vector<std::string> words;
    for (size_t start = 0, end = 1; start < name.size(); ++end) {
        const char before = kind(end - 1), next = kind(end);
        const bool goes_on = before == 'A' ? next == 'a' || (next == 'A' && kind(end + 1) != 'a') : next == before;
        if (goes_on && end < name.size()) continue;
        if (before != ' ') words.push_back(lower_case(name.substr(start, end - start)));
        start = end;
    }
    return words;
}

// Takes the side off a word that is one, or that starts with one, as "lefthand" and "rfemur" do.
void take_side(std::string& word, int& side) {
    if (body_word(word) != BodyWord::kUnknown) return;
    for (int each = 0; each < 2; ++each) {
        for (const std::string_view mark : kSideWords[each]) {
            if (!word.starts_with(mark)) continue;
            std::string rest = word.substr(mark.size());
            if (mark.size() == 1 && !rest.empty() && body_word(rest) == BodyWord::kUnknown) continue;
            word = std::move(rest);
            side = each;
            return;
        }
    }
}

// Later words narrow earlier ones, as in "LeftHandIndex1"; but "Spine_Mid" is no finger, and "InHandIndex" a palm.
BodyWord narrowed(BodyWord so_far, BodyWord next) {
    if (next == BodyWord::kUnknown || (so_far == BodyWord::kThumb && next == BodyWord::kPalm)) return so_far;
    const bool may_be_finger = so_far == BodyWord::kUnknown || so_far == BodyWord::kHand || so_far > BodyWord::kPalm;
    return next > BodyWord::kPalm && !may_be_finger ? so_far : next;
}

}  // namespace

JointWords read_joint_name(std::string_view name) {
    JointWords read;
    std::vector<std::string> words = split_words(without_namespace(name));
    for (std::string& word : words) take_side(word, read.side);
    std::erase(words, "");
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string &word = words[i], next = i + 1 < words.size() ? words[i + 1] : "-";
        read.control |= is_listed(" ik ctrl ctl control pole target effector mch share ", word);
        read.twist |= is_listed(" twist roll 腕捩 手捩 ", word);
        read.tip |= is_listed(" end nub tip leaf site ", word);
        BodyWord part = body_word(word + next);
        if (part != BodyWord::kUnknown) {
            ++i;
        } else if (word == "finger" && next[0] >= '0' && next[0] <= '4' && read.part < BodyWord::kThumb) {
            // Biped numbers the fingers from the thumb.
            part = static_cast<BodyWord>(static_cast<int>(BodyWord::kThumb) + next[0] - '0');
        } else {
            part = body_word(word);
        }
        read.part = narrowed(read.part, part);
    }
    if (read.part == BodyWord::kHip && read.side < 0) read.part = BodyWord::kHips;
    return read;
}

}  // namespace rigbake
