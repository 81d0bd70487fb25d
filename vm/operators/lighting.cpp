// Normal maps, and light on them.
#include "vm/call.hpp"
#include "vm/kernels/kernels.hpp"

namespace leaven::vm {
namespace {

// How tall a height of 1 stands at strength 1, in widths.
constexpr float kRelief = 0.02F;

const Kernel kSlope = {.role = Role::Gather,
                       .inputs = 1,
                       .outputs = 2,
                       .traits = kWritesAll,
                       .cost = 16,
                       .run = LEAVEN_WIDE_SIMD(run_slope)};

// In a normal map's space: x right, y up, z out.
struct Direction {
  Scalar x, y, z;
};

Scalar facing(const Color& normal, Direction toward) {
  const Scalar weighted =
      normal.rgb[0] * (2 * toward.x) + normal.rgb[1] * (2 * toward.y) + normal.rgb[2] * (2 * toward.z);
  return pointwise(kernel::rise, weighted, toward.x + toward.y + toward.z, 1);
}

Scalar slopes_of(Call& call, const Argument& source) {
  const Scalar height = luminance(source.color());
  return height.varies() ? make_node(call.graph(), kSlope, {}, height) : 0;
}

}  // namespace

Value build_slope(Call& call) {
  const Scalar slopes = slopes_of(call, call.argument(0));
  return call.give({{Field::u, slopes.output(0)}, {Field::v, slopes.output(1)}});
}

Value build_normals(Call& call) {
  const auto [source, strength, directx, within] = call.arguments(params::of_normals);
  const Scalar slopes = slopes_of(call, source);
  const Scalar relief = strength.scalar() * kRelief * (within.given() ? within.scalar() : 1);
  const Scalar across = slopes.output(0) * relief;
  const Scalar down = slopes.output(1) * relief;
  const Scalar half_z = 0.5F / sqrt(across * across + down * down + 1);
  const Scalar green = directx.whole() != 0 ? 0.5F - down * half_z : 0.5F + down * half_z;
  return call.give(Color{{0.5F - across * half_z, green, 0.5F + half_z}, 1, false});
}

Value build_light(Call& call) {
  const auto [source, normal, angle, elevation, ambient, intensity, shine, gloss, within] =
      call.arguments(params::of_light);
  const Scalar level = cos(elevation.scalar());
  const Direction lamp = {cos(angle.scalar()) * level, 0 - sin(angle.scalar()) * level, sin(elevation.scalar())};
  const Scalar diffuse = facing(normal.color(), lamp) * intensity.scalar() + ambient.scalar();

  const Scalar length = hypot(level, lamp.z + 1);
  const Direction halfway = {lamp.x / length, lamp.y / length, (lamp.z + 1) / length};
  const Scalar highlight = pow(facing(normal.color(), halfway), gloss.scalar()) * (shine.scalar() * intensity.scalar());

  const Color lit = map_rgb(source.color(), [&](Scalar channel) {
    return pointwise(kernel::to_srgb, pointwise(kernel::to_linear, channel) * diffuse + highlight);
  });
  return call.give(lit);
}

}  // namespace leaven::vm
