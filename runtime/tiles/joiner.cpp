#include "runtime/tiles/joiner.hpp"

#include "runtime/tiles/salience.hpp"

namespace leaven::runtime::tiles {
namespace {

// Where the draws of each sort of swatch start. Those of the corners start at 0.
constexpr uint32_t kEdgeDraws = 16;
constexpr uint32_t kTileDraws = 64;
constexpr uint32_t kRetryDraws = 8192;

// A field's hardest line would mark the grid if it lay on it, so an edge or a tile that has it there is drawn again.
constexpr uint32_t kTries = 4;
constexpr uint64_t kHardEdge = 100;
constexpr uint64_t kHardTile = 108;
constexpr uint64_t kSeam = 110;

// Whether the step where `rim` wraps is over `limit` hundredths of every step inside `swatch`.
bool stands_out(uint64_t limit, const Shape& shape, const Swatch& rim, const Swatch& swatch, Kept edges) {
  const bool across = edges == Kept::LeftAndRight;
  const int32_t lines = across ? shape.width : shape.height;
  const int32_t length = across ? shape.height : shape.width;
  const int32_t pitch = across ? 1 : shape.width;
  const int32_t step = across ? shape.width : 1;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const auto step_before = [&](int32_t line) {
      const Pixel* after = (line == 0 ? rim : swatch).layer(layer) + line * pitch;
      const Pixel* before = after + (line == 0 ? lines - 1 : -1) * pitch;
      uint64_t sum = 0;
      for (int32_t i = 0; i < length; ++i) sum += difference(before[i * step], after[i * step]);
      return sum;
    };
    const uint64_t wrap = step_before(0);
    int32_t line = 1;
    while (line < lines && limit * step_before(line) < 100 * wrap) ++line;
    if (line == lines) return true;
  }
  return false;
}

void roll_by_half(const Shape& shape, const Swatch& from, const Swatch& to, Kept edges) {
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const int32_t run = edges == Kept::LeftAndRight ? shape.width : static_cast<int32_t>(shape.pixels());
    const int32_t half = edges == Kept::LeftAndRight ? shape.width / 2 : shape.height / 2 * shape.width;
    for (uint32_t at = 0; at < shape.pixels(); at += run) {
      const Pixel* first = from.layer(layer) + at;
      std::rotate_copy(first, first + half, first + run, to.layer(layer) + at);
    }
  }
}

}  // namespace

// A worker's own room.
struct Joiner::Bench {
  Bench(Worker& own, const vm::Options& given, const Shape& shape)
      : worker(own), options(given), inlayer(own.machine().heap()), room(own.machine().heap()) {
    const size_t each = size_t{shape.pixels()} * shape.layers;
    if (!inlayer.prepare(shape) || !room.fit(2 * uint64_t{each} * sizeof(Pixel), 0)) return;
    piece = {static_cast<Pixel*>(room.data()), shape.pixels()};
    spare = {piece.first + each, shape.pixels()};
  }

  Worker& worker;
  vm::Options options;
  Inlayer inlayer;
  vm::Storage room;
  Swatch piece;
  Swatch spare;
};

Swatch Joiner::frame(uint32_t index) const {
  return {static_cast<Pixel*>(frames_.data()) + size_t{index} * shape_.layers * shape_.pixels(), shape_.pixels()};
}

Swatch Joiner::edge(Kept ends, uint32_t first, uint32_t second) const {
  const uint32_t kinds = tiling_.corner_kinds;
  return frame(kinds == 1 ? 0 : kinds + (static_cast<uint32_t>(ends) * kinds + first) * kinds + second);
}

// Each worker takes every nth, and the failure with the lowest index is the one reported.
bool Joiner::for_each(uint32_t count, void (Joiner::*work)(Bench& bench, uint32_t index)) {
  struct Shared {
    Joiner& joiner;
    void (Joiner::*work)(Bench&, uint32_t);
    uint32_t count;
    uint32_t workers;
    uint32_t* failed;
  };
  const vm::Jobs& jobs = context_.options.jobs;
  vm::Array<uint32_t> failed(heap_);
  if (count == 0 || !failed.assign(std::min(jobs.workers, count), vm::kNone)) return count == 0;
  Shared shared = {*this, work, count, failed.size(), failed.begin()};
  const auto run = [](void* data, uint32_t /*thread*/, uint32_t own) {
    const Shared& all = *static_cast<Shared*>(data);
    Worker& worker = *all.joiner.context_.workers[own];
    worker.error() = {};
    Bench bench(worker, all.joiner.context_.options, all.joiner.shape_);
    if (all.workers > 1) bench.options.jobs = {};
    for (uint32_t index = own; index < all.count && all.failed[own] == vm::kNone; index += all.workers) {
      if (!worker.error().failed()) (all.joiner.*all.work)(bench, index);
      if (worker.error().failed()) all.failed[own] = index;
      all.joiner.context_.progress.count_one();
    }
  };
  vm::for_each_item(jobs, shared.workers, shared.workers, run, &shared);
  const uint32_t* first = std::min_element(failed.begin(), failed.end());
  if (*first != vm::kNone) heap_.error = context_.workers[static_cast<uint32_t>(first - failed.begin())]->error();
  return *first == vm::kNone;
}

// A picture that does not tile is made to: its middle is laid into a copy whose seam has been rolled there.
bool Joiner::expand(Bench& bench, uint32_t draws, const Swatch& into) const {
  leaven_target targets[kMaxOutputs];
  for (uint32_t layer = 0; layer < shape_.layers; ++layer)
    targets[layer] = {outputs_[layer], LEAVEN_FORMAT_RGBA8, into.layer(layer)};
  leaven_request request = request_;
  request.targets = targets;
  request.target_count = shape_.layers;
  bench.worker.expand(&pack_, request, bench.options, false, draws);
  if (bench.worker.error().failed()) return false;
  for (const Kept edges : {Kept::LeftAndRight, Kept::TopAndBottom}) {
    if (!stands_out(kSeam, shape_, into, into, edges)) continue;
    roll_by_half(shape_, into, bench.spare, edges);
    bench.inlayer.inlay(bench.spare, into, edges);
    copy(shape_, bench.spare, into);
  }
  return true;
}

void Joiner::judge(Bench& bench, uint32_t candidate) {
  vm::Array<Pixel> pixels(bench.worker.machine().heap());
  if (!pixels.assign(kJudgedSide * kJudgedSide, {})) return;
  const leaven_target target = {main_output(pack_, request_.asset), LEAVEN_FORMAT_RGBA8, pixels.begin()};
  leaven_request request = request_;
  request.width = request.height = kJudgedSide;
  request.targets = &target;
  request.target_count = 1;
  bench.worker.expand(&pack_, request, bench.options, false, candidate);
  const vm::StandardFloats floats;
  saliences_[candidate] = salience_of_rim(pixels.begin());
}

// Ties go to the earlier.
uint32_t Joiner::plainest(uint32_t rank) const {
  for (const float* own = saliences_;; ++own) {
    const auto is_plainer = [&](const float& other) { return other < *own || (other == *own && &other < own); };
    if (static_cast<uint32_t>(std::count_if(saliences_, saliences_ + kCandidates, is_plainer)) == rank)
      return static_cast<uint32_t>(own - saliences_);
  }
}

void Joiner::make_corner(Bench& bench, uint32_t kind) { expand(bench, plainest(kind), frame(kind)); }

void Joiner::make_edge(Bench& bench, uint32_t index) {
  const uint32_t kinds = tiling_.corner_kinds;
  const auto ends = static_cast<Kept>(index / (kinds * kinds));
  const Swatch corners[2] = {frame(index / kinds % kinds), frame(index % kinds)};
  const Swatch made = frame(kinds + index);
  const Kept joined = ends == Kept::LeftAndRight ? Kept::TopAndBottom : Kept::LeftAndRight;
  for (uint32_t tries = 0; tries < kTries; ++tries) {
    if (!expand(bench, kEdgeDraws + index + tries * kRetryDraws, bench.piece)) return;
    for (uint32_t layer = 0; layer < shape_.layers; ++layer) {
      for (int32_t y = 0, i = 0; y < shape_.height; ++y) {
        for (int32_t x = 0; x < shape_.width; ++x, ++i)
          made.layer(layer)[i] =
              corners[ends == Kept::LeftAndRight ? 2 * x / shape_.width : 2 * y / shape_.height].layer(layer)[i];
      }
    }
    bench.inlayer.inlay(made, bench.piece, ends);
    if (!stands_out(kHardEdge, shape_, made, made, joined)) return;
  }
}

// The four edges meet along the diagonals. Where they differ there, the middle must cover them.
void Joiner::lay_edges(Bench& bench, const Swatch (&level)[2], const Swatch (&upright)[2], const Swatch& made) const {
  const int32_t width = shape_.width;
  const int32_t height = shape_.height;
  for (uint32_t layer = 0; layer < shape_.layers; ++layer) {
    for (int32_t y = 0, i = 0; y < height; ++y) {
      for (int32_t x = 0; x < width; ++x, ++i) {
        const Pixel& of_level = level[2 * y / height].layer(layer)[i];
        const Pixel& of_upright = upright[2 * x / width].layer(layer)[i];
        const int32_t lead = std::min(x, width - 1 - x) * height - std::min(y, height - 1 - y) * width;
        made.layer(layer)[i] = lead > 0 ? of_level : of_upright;
        if (std::max(lead, -lead) <= std::max(width, height) && difference(of_level, of_upright) > 0)
          bench.inlayer.cover(i);
      }
    }
  }
}

void Joiner::make_tile(Bench& bench, uint32_t tile) {
  uint8_t at[4];
  leaven_tile_corners(&tiling_, tile, at);
  const Swatch level[2] = {edge(Kept::LeftAndRight, at[0], at[1]), edge(Kept::LeftAndRight, at[2], at[3])};
  const Swatch upright[2] = {edge(Kept::TopAndBottom, at[0], at[2]), edge(Kept::TopAndBottom, at[1], at[3])};
  const Swatch made = {tiles_.first + size_t{tile} * shape_.pixels(), tiles_.pitch};
  const auto is_hard = [&](int side) {
    return stands_out(kHardTile, shape_, level[side], made, Kept::TopAndBottom) ||
           stands_out(kHardTile, shape_, upright[side], made, Kept::LeftAndRight);
  };
  for (uint32_t tries = 0; tries < kTries; ++tries) {
    if (!expand(bench, kTileDraws + tile + tries * kRetryDraws, bench.piece)) return;
    lay_edges(bench, level, upright, made);
    bench.inlayer.inlay(made, bench.piece, Kept::All);
    if (!is_hard(0) && !is_hard(1)) return;
  }
}

bool Joiner::make(const Swatch& tiles, uint32_t count) {
  tiles_ = tiles;
  const uint32_t kinds = tiling_.corner_kinds;
  const uint32_t edges = edges_for(kinds);
  return frames_.fit(uint64_t{kinds + edges} * shape_.layers * shape_.pixels() * sizeof(Pixel), 0) &&
         for_each(kCandidates, &Joiner::judge) && for_each(kinds, &Joiner::make_corner) &&
         for_each(edges, &Joiner::make_edge) && for_each(count, &Joiner::make_tile);
}

}  // namespace leaven::runtime::tiles
