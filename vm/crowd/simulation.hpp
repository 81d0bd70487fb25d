// A crowd in motion. After `start` it allocates nothing.
#pragma once

#include "vm/crowd/demand.hpp"
#include "vm/crowd/scene.hpp"
#include "vm/raster/renderer.hpp"

namespace leaven::vm::crowd {

// All that changes, but for the members.
struct Circumstances {
  uint64_t frame = 0;  // steps since the start
  uint64_t age = 0;    // steps since the crowd was made, which timed triggers and wandering go by
  struct Target {
    Vec now;
    Vec before;  // at the last step
  } targets[kMaxCast];
};

class Simulation {
 public:
  // Errors go to the blueprint's heap.
  explicit Simulation(Blueprint& blueprint)
      : blueprint_(blueprint),
        agents_(blueprint.heap),
        positions_(blueprint.heap),
        headings_(blueprint.heap),
        speeds_(blueprint.heap),
        grid_(blueprint) {}

  bool start(const Options& options);

  // Changes nothing if it fails.
  bool step(const Options& options);

  void fire(uint32_t name, uint32_t first, uint32_t count);
  void rewind();

  // snapshot.cpp
  [[nodiscard]] size_t snapshot_size() const;
  void snapshot(uint8_t* bytes) const;
  bool restore(Bytes snapshot);
  bool start_from(Bytes snapshot);

  [[nodiscard]] Circumstances& circumstances() { return now_; }
  [[nodiscard]] const Array<Agent>& agents() const { return agents_; }
  [[nodiscard]] const Vec* positions() const { return positions_.begin(); }
  [[nodiscard]] const float* headings() const { return headings_.begin(); }
  [[nodiscard]] const float* speeds() const { return speeds_.begin(); }

 private:
  struct SnapshotHeader;

  void react(Agent& agent, Vec before, uint64_t age) const;
  void publish(uint32_t first, uint32_t end);
  void light_beacons();
  bool check(Bytes snapshot, SnapshotHeader& header);
  void read(Bytes snapshot, const SnapshotHeader& header, Circumstances& circumstances, Array<Agent>& agents) const;

  Blueprint& blueprint_;  // whose agents are those of frame 0
  Circumstances first_;
  Circumstances now_;
  Array<Agent> agents_;
  Array<Vec> positions_;
  Array<float> headings_;
  Array<float> speeds_;
  Grid grid_;
  Demand demand_;
  Beacon beacons_[kMaxCast];
  uint64_t fingerprint_ = 0;
  Simd simd_ = Simd::OneLane;
};

}  // namespace leaven::vm::crowd
