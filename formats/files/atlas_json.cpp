// The text is written directly, an entry to a line: a JSON tree that keeps its order takes quadratic time to build.
#include "formats/files/atlas_json.hpp"

#include "formats/files/json_string.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace leaven {
namespace {

using Entries = std::vector<std::string>;

constexpr const char* kLoopWords[] = {"loop", "once", "ping_pong"};
constexpr float kStillMilliseconds = 100;  // Aseprite's default

std::string member(std::string_view key, const std::string& value) { return json_string(key) + ": " + value; }

// `brackets` is "{}" or "[]". Strings hold no line breaks, so every one in an entry may be indented.
std::string in_lines(std::string_view brackets, const Entries& entries) {
  std::string text(1, brackets[0]);
  for (const std::string& entry : entries) {
    text += &entry == entries.data() ? "\n  " : ",\n  ";
    for (const char letter : entry) text.append(letter == '\n' ? "\n  " : std::string_view(&letter, 1));
  }
  return text + (entries.empty() ? "" : "\n") + brackets[1];
}

class AtlasWriter {
 public:
  explicit AtlasWriter(const AtlasDescription& atlas) : atlas_(atlas), clips_on_(atlas.pages.size()) {
    for (const Clip& clip : atlas.clips) {
      for (const Frame& frame : clip.frames) {
        std::vector<const Clip*>& clips = clips_on_[frame.page];
        if (clips.empty() || clips.back() != &clip) clips.push_back(&clip);
      }
    }
  }

  [[nodiscard]] std::string pixi_page(size_t page) const {
    Entries frames;
    Entries animations;
    Entries timings;
    for (const Clip* clip : clips_on_[page]) {
      Entries names;
      for (size_t i = 0; i < clip->frames.size(); ++i) {
        frames.push_back(member(frame_name(*clip, i), '{' + frame_members(*clip, i, milliseconds(*clip)) + '}'));
        names.push_back(json_string(frame_name(*clip, i)));
      }
      if (clip->animation.empty()) continue;
      // An AnimatedSprite plays only forward, so the way back is listed too.
      for (size_t i = names.size() - 1; clip->loop == Loop::PingPong && i-- > 1;) names.push_back(names[i]);
      animations.push_back(member(clip_name(*clip), fmt::format("[{}]", fmt::join(names, ", "))));
      timings.push_back(member(clip_name(*clip), fmt::format(R"({{"rate": {}, "mode": "{}"}})", clip->rate,
                                                             kLoopWords[static_cast<size_t>(clip->loop)])));
    }
    Entries meta = page_members(page);
    if (page == 0 && atlas_.pages.size() > 1) {
      Entries others;
      for (size_t other = 1; other < atlas_.pages.size(); ++other)
        others.push_back(json_string(atlas_.stem(other) + ".json"));
      meta.push_back(member("related_multi_packs", in_lines("[]", others)));
    }
    meta.push_back(member("animations", in_lines("{}", timings)));
    add_variants(meta, clips_on_[page]);
    return in_lines("{}", {member("frames", in_lines("{}", frames)), member("animations", in_lines("{}", animations)),
                           member("meta", in_lines("{}", meta))});
  }

  // Phaser keeps the members of each page as the texture's customData, and drops the file's own.
  [[nodiscard]] std::string phaser_pages() const {
    std::vector<const Clip*> all;
    for (const Clip& clip : atlas_.clips) all.push_back(&clip);
    Entries pages;
    for (size_t page = 0; page < atlas_.pages.size(); ++page) {
      Entries frames;
      for (const Clip* clip : clips_on_[page]) {
        for (size_t i = 0; i < clip->frames.size(); ++i) {
          if (clip->frames[i].page != page) continue;
          frames.push_back(fmt::format(R"({{"filename": {}, {}}})", json_string(frame_name(*clip, i)),
                                       frame_members(*clip, i, milliseconds(*clip))));
        }
      }
      Entries members = page_members(page);
      members.push_back(member("frames", in_lines("[]", frames)));
      if (page == 0) add_variants(members, all);
      pages.push_back(in_lines("{}", members));
    }
    return in_lines("{}", {member("textures", in_lines("[]", pages))});
  }

  [[nodiscard]] std::string phaser_animations() const {
    Entries animations;
    for (const Clip& clip : atlas_.clips) {
      if (clip.animation.empty()) continue;
      Entries frames;
      for (size_t i = 0; i < clip.frames.size(); ++i)
        frames.push_back(fmt::format(R"({{"frame": {}}})", json_string(frame_name(clip, i))));
      animations.push_back(fmt::format(
          R"({{"key": {}, "type": "frame", "frameRate": {}, "repeat": {}, "yoyo": {}, "defaultTextureKey": {}, )"
          R"("frames": [{}]}})",
          json_string(clip_name(clip)), clip.rate, clip.loop == Loop::Once ? 0 : -1, clip.loop == Loop::PingPong,
          json_string(atlas_.name), fmt::join(frames, ", ")));
    }
    return in_lines("{}", {member("anims", in_lines("[]", animations))});
  }

  // Frames go by number, as Phaser needs them to, so a still gets a tag for its name.
  [[nodiscard]] std::string aseprite_page(size_t page) const {
    Entries frames;
    Entries tags;
    for (const Clip* clip : clips_on_[page]) {
      tags.push_back(fmt::format(R"({{"name": {}, "from": {}, "to": {}, "direction": "{}"{}}})",
                                 json_string(clip_name(*clip)), frames.size(), frames.size() + clip->frames.size() - 1,
                                 clip->loop == Loop::PingPong ? "pingpong" : "forward",
                                 clip->loop == Loop::Once ? R"(, "repeat": "1")" : ""));
      for (size_t i = 0; i < clip->frames.size(); ++i) {
        frames.push_back(member(std::to_string(frames.size()),
                                '{' + frame_members(*clip, i, std::round(milliseconds(*clip))) + '}'));
      }
    }
    Entries meta = page_members(page);
    meta.push_back(member("frameTags", in_lines("[]", tags)));
    meta.push_back(member("layers", "[]"));
    meta.push_back(member("slices", "[]"));
    add_variants(meta, clips_on_[page]);
    return in_lines("{}", {member("frames", in_lines("{}", frames)), member("meta", in_lines("{}", meta))});
  }

 private:
  using Clip = AtlasDescription::Clip;
  using Frame = AtlasDescription::Frame;
  using Variant = AtlasDescription::Variant;

  static std::string variant_name(const Variant& variant) {
    return variant.asset + '-' + variant.seed + (variant.member ? fmt::format("-{}", *variant.member) : "");
  }
  static float milliseconds(const Clip& clip) { return clip.animation.empty() ? kStillMilliseconds : 1000 / clip.rate; }

  [[nodiscard]] std::string clip_name(const Clip& clip) const {
    return variant_name(atlas_.variants[clip.variant]) + (clip.animation.empty() ? "" : "-") + clip.animation +
           (clip.direction ? fmt::format("_{}", *clip.direction) : "");
  }

  [[nodiscard]] std::string frame_name(const Clip& clip, size_t index) const {
    return clip.animation.empty() ? clip_name(clip) : fmt::format("{}-{}", clip_name(clip), clip.first_frame + index);
  }

  static std::string frame_members(const Clip& clip, size_t index, float duration) {
    const Frame& frame = clip.frames[index];
    const AtlasDescription::Box& box = frame.box;
    const AtlasDescription::Box& source = frame.source;
    return fmt::format(
        R"("frame": {{"x": {}, "y": {}, "w": {}, "h": {}}}, "rotated": false, "trimmed": {}, )"
        R"("spriteSourceSize": {{"x": {}, "y": {}, "w": {}, "h": {}}}, "sourceSize": {{"w": {}, "h": {}}}, )"
        R"("anchor": {{"x": {}, "y": {}}}, "duration": {})",
        box.x, box.y, box.width, box.height, box.width != source.width || box.height != source.height, source.x,
        source.y, box.width, box.height, source.width, source.height, frame.anchor_x, frame.anchor_y, duration);
  }

  [[nodiscard]] Entries page_members(size_t page) const {
    Entries members = {
        member("app", R"("Leaven")"), member("image", json_string(atlas_.picture_name(page, 0))),
        member("format", R"("RGBA8888")"),
        member("size", fmt::format(R"({{"w": {}, "h": {}}})", atlas_.pages[page].width, atlas_.pages[page].height)),
        member("scale", R"("1")")};
    for (size_t layer = 1; layer < atlas_.layers.size(); ++layer)
      members.push_back(member(atlas_.layers[layer] + "Map", json_string(atlas_.picture_name(page, layer))));
    return members;
  }

  void add_variants(Entries& members, const std::vector<const Clip*>& clips) const {
    Entries variants;
    bool crisp = true;
    const Variant* last = nullptr;
    for (const Clip* clip : clips) {
      const Variant& variant = atlas_.variants[clip->variant];
      if (std::exchange(last, &variant) == &variant) continue;
      crisp = crisp && variant.crisp;
      const std::string turned =
          variant.directions == 1 ? "" : fmt::format(R"(, "directions": {})", variant.directions);
      const std::string membership = variant.member ? fmt::format(R"(, "member": {}, "member_seed": {})",
                                                                  *variant.member, json_string(variant.member_seed))
                                                    : "";
      variants.push_back(member(
          variant_name(variant),
          fmt::format(R"({{"asset": {}, "seed": {}{}, "crisp": {}{}, "exports": {}}})", json_string(variant.asset),
                      json_string(variant.seed), membership, variant.crisp, turned, variant.exports)));
    }
    members.push_back(member("scaleMode", crisp ? R"("nearest")" : R"("linear")"));
    members.push_back(member("variants", in_lines("{}", variants)));
  }

  const AtlasDescription& atlas_;
  std::vector<std::vector<const Clip*>> clips_on_;  // each page
};

}  // namespace

std::string AtlasDescription::stem(size_t page) const { return page == 0 ? name : fmt::format("{}-{}", name, page); }

std::string AtlasDescription::picture_name(size_t page, size_t layer) const {
  return stem(page) + (layer == 0 ? "" : '-' + layers[layer]) + ".png";
}

std::vector<TextFile> encode_atlas(AtlasFormat format, const AtlasDescription& atlas) {
  const AtlasWriter writer(atlas);
  if (format == AtlasFormat::Phaser) {
    return {{atlas.name + ".json", writer.phaser_pages() + '\n'},
            {atlas.name + "-animations.json", writer.phaser_animations() + '\n'}};
  }
  std::vector<TextFile> files;
  for (size_t page = 0; page < atlas.pages.size(); ++page) {
    files.push_back({atlas.stem(page) + ".json",
                     (format == AtlasFormat::Pixi ? writer.pixi_page(page) : writer.aseprite_page(page)) + '\n'});
  }
  return files;
}

}  // namespace leaven
