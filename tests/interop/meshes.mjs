// Gives the .glb of every mesh sample to gltf-validator. Then three.js plays each in headless Chromium, and what it
// draws is held to `leaven render`.
//
//   npm install --prefix tests/interop && node tests/interop/meshes.mjs build/leaven [ASSET...]
//
// With SCREENSHOTS set to a folder, each mesh's frames are drawn there, lit, and so is the comparison that went worst.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { here, openBrowser } from './browser.mjs';
import { complaintsOf, spoiled } from './glb.mjs';

const [command, ...wanted] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'leaven-meshes-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const kTolerance = 0.03; // the share of a mesh's pixels that may be wrong
const kSeed = '1';
const kWidth = '160';
const kView = { pitch: 0.9, yaw: 0.5 };

const leaven = (...words) => execFileSync(command, words, { encoding: 'utf8', maxBuffer: 1 << 28 });
const served = (path) => `/${relative(scratch, path)}`;

// These lines end each mesh. They give unlit pictures of it, and say where their camera stands.
const kProbes = `
  probe_room = mesh.bounds()
  export probe_x = (probe_room.left + probe_room.right) / 2
  export probe_y = (probe_room.bottom + probe_room.top) / 2
  export probe_z = (probe_room.back + probe_room.front) / 2
  export probe_span = max(sqrt(probe_room.width ^ 2 + probe_room.height ^ 2 + probe_room.depth ^ 2), 0.001)
  probe = mesh.render(camera(probe_span, ${kView.pitch}, ${kView.yaw}, [probe_x, probe_y, probe_z]), shadows: none)
  out probe_color = probe.color
  out probe_normal = probe.normal
  out probe_orm = rgb(probe.occlusion, probe.roughness, probe.metallic, probe.mask)
  out probe_emission = rgb(probe.emission.r, probe.emission.g, probe.emission.b, probe.mask)
`;

// A `mesh` that is formatted either takes one line, or ends at the first brace in the margin.
function meshesIn(recipe) {
  const text = readFileSync(recipe, 'utf8');
  const meshes = /^mesh (\w+) \{(?:.*(?=\}$)|[^]*?^(?=\}))/gm;
  const probed = recipe.replace(/\.recipe$/, '-probed.recipe');
  writeFileSync(probed, text.replace(meshes, `$&${kProbes}`));
  const fades = /\b(fade|opacity)\b/.test(text);
  return [...text.matchAll(meshes)].map(([, asset]) => ({ recipe, probed, asset, fades }));
}

function allMeshes() {
  const samples = join(scratch, 'samples');
  cpSync(join(here, '../../samples'), samples, { recursive: true });
  cpSync(join(here, 'meshes.recipe'), join(samples, 'awkward/meshes.recipe'));
  return readdirSync(samples)
    .flatMap((folder) => readdirSync(join(samples, folder)).map((name) => join(samples, folder, name)))
    .filter((path) => path.endsWith('.recipe'))
    .flatMap(meshesIn)
    .filter(({ asset }) => wanted.length === 0 || wanted.includes(asset));
}

// Every frame's colour, and the other looks of each animation's first and third frames.
function modelOf({ recipe, probed, asset, fades }) {
  const path = join(scratch, `${asset}.glb`);
  leaven('export', recipe, kSeed, '--asset', asset, '-o', path);
  const animated = readFileSync(path).includes('"animations":');
  const lines = leaven('render', probed, kSeed, '--asset', asset, '-o', scratch, '--size', kWidth, '--format', 'raw',
    '--json', ...['color', 'normal', 'orm', 'emission'].flatMap((look) => ['--output', `probe_${look}`]),
    ...(animated ? ['--animation', 'all', '--frame', 'all'] : []));
  const pictures = lines.trim().split('\n').map((line) => {
    const { path: pixels, output, animation, frame, width, height, exports: at } = JSON.parse(line);
    const view = { ...kView, at: [at.probe_x, at.probe_y, at.probe_z], span: at.probe_span };
    return { file: served(pixels), look: output.replace('probe_', ''), animation, frame, width, height, view };
  });
  const chosen = pictures.filter(({ look, frame }) => look === 'color' || !frame || frame === 2);
  return { asset, path, file: served(path), pictures: chosen, fades };
}

const models = allMeshes().map(modelOf);
assert.ok(wanted.length > 0 || models.some(({ asset }) => asset === 'bug'), 'the bug is among the samples');
for (const { asset, path } of models) assert.deepEqual(await complaintsOf(readFileSync(path)), [], `${asset}.glb`);
console.log(`gltf-validator has no errors or warnings for ${models.length} meshes`);

const browser = await openBrowser(scratch);
const failures = (results) => results.filter(({ wrong }) => wrong > kTolerance);

async function checkAll() {
  const folder = process.env.SCREENSHOTS;
  const { shown, complaints } = await browser.play('/viewer.mjs', { models, screenshots: Boolean(folder) });
  if (folder) mkdirSync(folder, { recursive: true });
  const faults = [];
  for (const [i, { results, screenshots }] of shown.entries()) {
    const { asset } = models[i];
    for (const [kind, png] of Object.entries(screenshots)) {
      writeFileSync(join(folder, `${asset}-${kind}.png`), png, 'base64');
    }
    faults.push(...failures(results).slice(0, 4).map((result) => `${asset}: ${JSON.stringify(result)}`));
    const worst = (100 * Math.max(...results.map(({ wrong }) => wrong))).toFixed(2);
    const fading = results.filter((result) => result.fading).length;
    console.log(`${asset}: at most ${worst}% wrong in ${results.length} pictures, ${fading} of them fading`);
    assert.ok(fading < 0.7 * results.length, `too little of ${asset} is compared in full`);
  }
  assert.deepEqual(complaints, [], 'three.js complains');
  assert.ok(faults.length === 0, `three.js draws these wrong:\n${faults.join('\n')}`);
}

async function checkFaultsAreNoticed() {
  const dropMap = (material) => delete material.pbrMetallicRoughness.baseColorTexture;
  const swapTargets = ([first, second]) => ([first.target, second.target] = [second.target, first.target]);
  for (const [fault, asset, spoil] of [
    ['a missing map', 'bug', ({ materials }) => materials.forEach(dropMap)],
    ['a walk that stands still', 'bug', ({ animations }) => animations[0].channels.splice(1)],
    ['two joints mixed up', 'waving', ({ animations }) => swapTargets(animations[0].channels)],
    ['a normal map turned over', 'tiled', ({ materials }) => (materials[0].normalTexture.scale = -1)],
  ]) {
    const model = models.find((each) => each.asset === asset);
    if (!model) continue;
    writeFileSync(join(scratch, 'spoiled.glb'), spoiled(readFileSync(model.path), spoil));
    const job = { models: [{ ...model, file: '/spoiled.glb', pictures: model.pictures.slice(0, 12) }] };
    assert.notDeepEqual(failures((await browser.play('/viewer.mjs', job)).shown[0].results), [], `${fault} is missed`);
    console.log(`${fault} is noticed`);
  }
  const dangling = spoiled(readFileSync(models[0].path), ({ nodes }) => (nodes[0].mesh = 1 << 20));
  assert.notDeepEqual(await complaintsOf(dangling), [], 'the validator misses a dangling index');
}

try {
  await checkAll();
  await checkFaultsAreNoticed();
} finally {
  await browser.close();
}
