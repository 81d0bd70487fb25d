// `model`: OBJ files through the compiler and the VM.
#include "compiler/encode/chunk.hpp"
#include "formats/readers/obj_reader.hpp"
#include "tests/support/meshes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>
#include <sstream>

namespace leaven::test {
namespace {

const std::string kObjPyramid = "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 1 1.5 1\n";
const std::string kObjPyramidFaces = "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n";

std::unique_ptr<compiler::Compilation> with_obj(const std::string& obj, Files others = {}) {
  others.insert(others.begin(), {{"m.recipe", mesh_asset("model(\"m.obj\")")}, {"m.obj", obj}});
  return compilation_of(others);
}

Solid solid_from_obj(const std::string& obj, const Files& others = {}) {
  const auto compilation = with_obj(obj, others);
  if (!compilation->ok()) throw Failure(compilation->diagnostics().render());
  return Modeller(compilation->pack())({});
}

TEST(Model, KeepsPolygonsAndTypedNumbers) {
  const Solid solid = solid_from_obj(kObjPyramid + kObjPyramidFaces);
  ASSERT_EQ(solid.size(), 1U);
  EXPECT_EQ(solid[0].faces.size(), 5U);
  EXPECT_TRUE(solid[0].watertight());
  EXPECT_EQ(solid[0].volume(), 2);
  EXPECT_EQ(solid_from_obj("v 552.8 0 -0.25\nv 1e2 +3 0\nv 0 .5 7.\nf 1 2 3")[0].points,
            (std::vector<Vec3>{{552.8F, 0, -0.25F}, {100, 3, 0}, {0, 0.5F, 7}}));
  EXPECT_EQ(solid_from_obj(kObjPyramid + "f 1 1 1\nf 1 2 2 1\n")[0].faces.size(), 2U);
}

TEST(Model, ReadsFilesHoweverTheyWereSaved) {
  const std::string plain = kObjPyramid + kObjPyramidFaces;
  std::string wide = "\xFF\xFE";
  for (const char letter : plain) wide += {letter, 0};
  for (const std::string& obj :
       {"\xEF\xBB\xBF" + std::regex_replace(plain, std::regex("\n"), "\r\n"), wide,
        std::regex_replace(plain, std::regex("\n"), "\r"), std::regex_replace(plain, std::regex(" "), " \t"),
        std::regex_replace(plain, std::regex(" "), " \\\n"),
        std::regex_replace(plain, std::regex("\n"), "#note 1\n\n "),
        "# from C:\\models\\\n" + plain + "l 1 2\np 1\nvp 0.5\n", kObjPyramidFaces + kObjPyramid,
        kObjPyramid + "f -5 -4 -3 -2\nf -4 -5 -1\nv 9 9 9 1\nf 3/ 2// -2\nf 4 3 5\nf 1 4 5"}) {
    const SolidPart part = solid_from_obj(obj).at(0);
    EXPECT_TRUE(part.watertight()) << obj;
    EXPECT_EQ(part.volume(), 2) << obj;
  }
}

TEST(Model, KeepsTexelsNormalsAndColors) {
  const SolidPart part = solid_from_obj(
                             "v 0 0 0 1 0 0\nv 1 0 0 0 0.2 0\nv 0 1 0\nvt 0.25 0.125\nvt 2\nvn 0 3 4\n"
                             "f 1/1/1 2/2/1 3/1\n")
                             .at(0);
  const auto& corners = part.faces.at(0).corners;
  EXPECT_EQ(corners[0].at.u, 0.25F);
  EXPECT_EQ(corners[0].at.v, 0.875F);
  EXPECT_EQ(corners[1].at.u, 2);
  EXPECT_NEAR(corners[0].at.normal.dot({0, 0.6F, 0.8F}), 1, 1e-6);
  EXPECT_EQ(corners[2].at.normal, (Vec3{0, 0, 1}));
  EXPECT_EQ(corners[0].at.color, (Vec3{1, 0, 0}));
  EXPECT_EQ(corners[1].at.color, (Vec3{0, 0.2F, 0}));
  EXPECT_EQ(corners[2].at.color, (Vec3{1, 1, 1}));
  EXPECT_EQ(solid_from_obj("v 0 0 0 255 51 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")[0].faces[0].corners[0].at.color,
            (Vec3{1, 0.2F, 0}));
}

TEST(Model, SmoothsWithinEachGroup) {
  const auto tip_normal = [](const std::string& faces) {
    return solid_from_obj(kObjPyramid + faces).at(0).faces.at(0).corners.at(2).at.normal;
  };
  const Vec3 back = Vec3{0, 1, -1.5F}.unit();
  const Vec3 right = Vec3{1.5F, 1, 0}.unit();
  EXPECT_NEAR(tip_normal("f 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5").dot(back), 1, 1e-5);
  EXPECT_NEAR(tip_normal("s 1\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5").y, 1, 1e-5);
  EXPECT_NEAR(tip_normal("s 1\nf 2 1 5\ng other\nf 3 2 5\nf 4 3 5\nf 1 4 5").y, 1, 1e-5);
  EXPECT_NEAR(tip_normal("s 1\nf 2 1 5\nf 3 2 5\ns 2\nf 4 3 5\ns off\nf 1 4 5").dot((back + right).unit()), 1, 1e-5);
}

TEST(Model, MakesPartsOfObjectsAndGroups) {
  const Solid solid = solid_from_obj(kObjPyramid +
                                     "g unused\no Big  Hut #2\ng floor # note\nf 1 2 3 4\ng t\xC3\xBCr\nf 2 1 5\n"
                                     "g floor\nf 3 2 5\no shed\nf 4 3 5\n");
  std::vector<std::tuple<std::string, uint32_t, size_t>> parts;
  for (const SolidPart& part : solid) parts.emplace_back(part.name, part.parent, part.faces.size());
  EXPECT_EQ(parts,
            (decltype(parts){{"Big Hut #2", vm::kNone, 0}, {"floor", 0, 2}, {"t_r", 0, 1}, {"shed", vm::kNone, 1}}));
}

TEST(Model, NamesTheLineOfAFault) {
  const std::pair<std::string, std::string> faults[] = {
      {"f 1 2 6", "m.obj:7: index 6 is too large"},
      {"f 1 2 0", "m.obj:7: index 0"},
      {"f 1 2 -6", "m.obj:7: index -6 goes back too far"},
      {"f 1/1 2/1 3/1", "m.obj:7: index 1 is too large; `vt`"},
      {"f 1 2 99999999999", "m.obj:7: index `99999999999` is too large"},
      {"f 1 2 3.5", "m.obj:7: `3.5` is not a corner"},
      {"f 1 \\\n2 3\nf 1 2 1/2/3/4", "m.obj:9: `1/2/3/4` is not a corner"},
      {"v 1 2", "m.obj:7: `v` lacks a number"},
      {"v 1,5 2 3", "m.obj:7: `1,5` is not a number; write a point"},
      {"vn nan 0 0", "m.obj:7: `nan` is not a number"},
      {"v 0 0 1.#INF", "m.obj:7: `1.#INF` is not a number"},
      {"v 1e7 0 0", "m.obj:7: 10000000 is beyond the limit"},
      {"", "m.obj: it has no faces"},
  };
  for (const auto& [lines, message] : faults) {
    const auto compilation = with_obj(kObjPyramid + "\n" + lines + "\n");
    EXPECT_FALSE(compilation->ok()) << lines;
    EXPECT_THAT(compilation->diagnostics().render(), HasSubstr(message));
  }
  EXPECT_THAT(with_obj("mtllib m.mtl\n", {{"m.mtl", "newmtl a\nKd red"}})->diagnostics().render(),
              HasSubstr("m.mtl:2: `red` is not a number"));
}

TEST(Model, OnlyWarnsOfWhatIsMissing) {
  const std::string faces = "usemtl clay\n" + kObjPyramid + kObjPyramidFaces;
  const std::pair<std::string, std::string> cases[] = {{"mtllib gone.mtl\n", "gone.mtl"},
                                                       {"mtllib m.mtl\n", "gone.png"},
                                                       {"", "no .mtl file defines the material `clay`"}};
  for (const auto& [library, message] : cases) {
    const auto compilation = with_obj(library + faces, {{"m.mtl", "newmtl clay\nmap_Kd gone.png"}});
    EXPECT_TRUE(compilation->ok());
    EXPECT_THAT(compilation->diagnostics().render(), testing::AllOf(HasSubstr("warning"), HasSubstr(message)));
  }
  const auto whole = with_obj("mtllib my stuff.mtl\nmtllib a.mtl b.mtl\n" + faces,
                              {{"my stuff.mtl", ""}, {"a.mtl", ""}, {"b.mtl", "newmtl clay"}});
  EXPECT_EQ(whole->diagnostics().render(), "");
  EXPECT_THAT(whole->files(), testing::IsSupersetOf({"m.obj", "my stuff.mtl", "a.mtl", "b.mtl"}));
}

TEST(Model, ReadsMaterials) {
  const std::vector<ObjMaterial> materials = read_mtl(
      "newmtl Old brass\nPr 0.25\nNs 0\nPm 1\nKd 0.5\nKe 0 0.5 1\nmap_Kd -clamp on -s 2 3 -o 0.5 maps\\old brass.png\n"
      "newmtl wax\nNs 250\n",
      "kit/m.mtl");
  ASSERT_EQ(materials.size(), 2U);
  EXPECT_EQ(materials[0].name, "Old brass");
  EXPECT_EQ(materials[0].color, (Triple{0.5, 0.5, 0.5}));
  EXPECT_EQ(materials[0].emission, (Triple{0, 0.5, 1}));
  EXPECT_EQ(materials[0].roughness, 0.25);
  EXPECT_EQ(materials[0].metallic, 1);
  EXPECT_EQ(materials[0].map, "kit/maps/old brass.png");
  EXPECT_EQ(materials[0].map_scale, (Triple{2, 3, 1}));
  EXPECT_EQ(materials[0].map_offset, (Triple{0.5, 0, 0}));
  EXPECT_EQ(materials[1].roughness, 0.5);
}

TEST(Model, DropsAFactorWhoseMapIsNotRead) {
  const std::string mtl = "newmtl a\nmap_Ke e.png\nKe 1 1 1\nPm 1\nPr 1\nmap_Pm m.png\nmap_Pr r.png\nnewmtl b\nKe 1\n";
  const std::vector<ObjMaterial> materials = read_mtl(mtl, "m.mtl");
  EXPECT_EQ(materials[0].emission, Triple{});
  EXPECT_EQ(materials[0].metallic, 0);
  EXPECT_EQ(materials[0].roughness, 0.6);
  EXPECT_EQ(materials[1].emission, (Triple{1, 1, 1}));
  const auto warnings = [&](const std::string& used) {
    return with_obj("mtllib m.mtl\nusemtl " + used + "\n" + kObjPyramid + kObjPyramidFaces, {{"m.mtl", mtl}})
        ->diagnostics()
        .render();
  };
  EXPECT_THAT(warnings("a"),
              testing::AllOf(HasSubstr("warning"), HasSubstr("emission map"), HasSubstr("metallic map")));
  EXPECT_EQ(warnings("b"), "");
}

TEST(Model, KeepsSmallDetailBesideALargeFloor) {
  const SolidPart part = solid_from_obj(
                             "v -900.1234567 0 0\nv 900 0 0\nv 0 0 900\nf 1 2 3\n"
                             "v 0.5001234 0 0\nv 0.5101234 0 0\nv 0.5001234 0.01 0\nf 4 5 6\n")
                             .at(0);
  EXPECT_NEAR(part.points[3].x, 0.5001234, 0.01 / 200);
}

// The corners of its faces, in order, by a reading that knows only `v` and `f`.
std::vector<std::vector<Vec3>> plain_obj_faces(const std::filesystem::path& path) {
  std::vector<Vec3> points;
  std::vector<std::vector<Vec3>> faces;
  std::istringstream file(read_file(path, 1 << 20));
  for (std::string line, word; std::getline(file, line);) {
    std::istringstream words(line);
    if (line.starts_with("v ") && words >> word) {
      Vec3& point = points.emplace_back();
      words >> point.x >> point.y >> point.z;
    } else if (line.starts_with("f ") && words >> word) {
      for (faces.emplace_back(); words >> word;)
        faces.back().push_back(points[std::stoi(word) < 0 ? points.size() + std::stoi(word) : std::stoi(word) - 1]);
    }
  }
  return faces;
}

TEST(Model, LoadsRealFilesWithEveryTriangle) {
  const std::filesystem::path folder = kSharedData / "obj";
  if (!exists(folder)) GTEST_SKIP() << "no " << folder;
  const std::string table = read_file(folder / "SOURCES.md", 1 << 20);
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".obj") continue;
    SCOPED_TRACE(entry.path());
    std::smatch row;
    ASSERT_TRUE(std::regex_search(
        table, row, std::regex("\\| " + entry.path().filename().string() + R"( \|(?:[^|]*\|){6} (\d+) )")));
    const compiler::Compilation compilation({"m.recipe"}, [&](const std::filesystem::path& path) {
      return path == "m.recipe" ? mesh_asset("model(\"" + entry.path().string() + "\")")
                                : compiler::read_recipe_file(path);
    });
    ASSERT_TRUE(compilation.ok()) << compilation.diagnostics().render();
    size_t triangles = 0;
    double edges = 0;
    for (const SolidPart& part : Modeller(compilation.pack())({})) {
      for (const Polygon& face : part.faces) {
        triangles += face.corners.size() - 2;
        edges += (part.points[face.corners[0].point] - part.points[face.corners[1].point]).length();
      }
    }
    EXPECT_EQ(triangles, std::stoul(row[1]));
    double expected = 0;
    for (const auto& face : plain_obj_faces(entry.path())) expected += (face[0] - face[1]).length();
    EXPECT_NEAR(edges / expected, 1, 5e-4);
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

// One material, and a part "a" with one smooth triangle that has u and v.
const Bytecode kModelBytes = {0, 1, 255, 0, 0, 153, 0, 0, 0, 0,  0, 1, 'a', 0, 22, 3,  1, 0, 1,
                              2, 0, 0,   0, 0, 0,   2, 0, 0, 10, 0, 0, 1,   0, 9,  20, 0, 1};

Bytecode pack_with_model(const Bytecode& model) {
  const Bytecode payload = with_obj("v 0 0 0\nf 1 1 1")->linked().payload.bytes;
  const auto code = std::find(payload.rbegin(), payload.rend(), uint8_t(Code::Model)).base() - 1;
  compiler::Chunk run;
  run.body({model});
  Bytecode changed(payload.begin(), code + 1);
  changed.insert(changed.end(), run.bytes.begin(), run.bytes.end());
  changed.insert(changed.end(), code + 2 + code[1], payload.end());
  size_t length_at = 0;  // the asset's body reaches the end
  while (payload.at(length_at) != payload.size() - length_at - 1) ++length_at;
  changed[length_at] = uint8_t(changed.size() - length_at - 1);
  return compiler::make_pack(changed, compiler::Compression::Plain);
}

TEST(Model, UnpacksItsFormatAsDocumented) {
  const SolidPart part = Modeller(pack_with_model(kModelBytes))({}).at(0);
  EXPECT_EQ(part.name, "a");
  EXPECT_EQ(part.points, (std::vector<Vec3>{{0, 0, 0}, {0.5F, 0, 0}, {0, 1, 0}}));
  EXPECT_EQ(part.faces.at(0).corners[2].at.u, 1);
}

TEST(Model, RefusesOrSurvivesDamagedBytes) {
  for (size_t size = 0; size < kModelBytes.size(); ++size) {
    const leaven_error error = error_of(pack_with_model({kModelBytes.begin(), kModelBytes.begin() + size}));
    EXPECT_EQ(error.status, size == 11 ? LEAVEN_OK : LEAVEN_BAD_BYTECODE) << size;  // 11 is a model with no parts
  }
  for (size_t at = 0; at < kModelBytes.size(); ++at) {
    for (const uint8_t value : {0, 1, 2, 15, 127, 128, 255}) {
      Bytecode bytes = kModelBytes;
      bytes[at] = value;
      try {
        for (const SolidPart& part : Modeller(pack_with_model(bytes))({})) {
          EXPECT_EQ(part.parent, vm::kNone);
          EXPECT_TRUE(std::isfinite(part.area()));
          for (const Polygon& face : part.faces) {
            for (const auto& corner : face.corners) EXPECT_LT(corner.point, part.points.size());
          }
        }
      } catch (const Failure& failure) {
        EXPECT_THAT(failure.what(), testing::AnyOf(HasSubstr("damaged"), HasSubstr("at most")));
      }
    }
  }
}

}  // namespace
}  // namespace leaven::test
