// Gives Leaven's KTX2 files to ktx-parse and to three.js's loader, and holds their descriptors to three.js's exporter.
//
//   npm install --prefix tests/interop && node tests/interop/ktx2.mjs build/leaven
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { read, write, VK_FORMAT_R16_UNORM } from 'ktx-parse';
import { LinearSRGBColorSpace, NoColorSpace, SRGBColorSpace } from 'three';
import { KTX2Exporter } from 'three/addons/exporters/KTX2Exporter.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

const folder = mkdtempSync(join(tmpdir(), 'leaven-ktx2-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const recipe = join(folder, 't.recipe');
writeFileSync(recipe, 'texture t { out color = rgb(u, v, 1, circle()); out height = noise(); out normal = u.normals() }');

function render(...flags) {
  const lines = execFileSync(process.argv[2], [recipe, '-o', folder, '--json', ...flags], { encoding: 'utf8' });
  return lines.trim().split('\n').map((line) => JSON.parse(line));
}

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const loader = new KTX2Loader().detectSupport({ isWebGPURenderer: true, hasFeature: () => false });

async function check({ path, output, width, height, channels, depth }) {
  const file = new Uint8Array(readFileSync(path));
  const container = read(file);
  assert.deepEqual(bytesOf(write(container, { keepWriter: true })), bytesOf(file), 'ktx-parse lays it out the same');
  if (output !== 'color' || depth === 8) {
    assert.deepEqual(bytesOf(container.levels[0].levelData), readFileSync(path.replace(/ktx2$/, 'raw')));
  }
  if (container.vkFormat === VK_FORMAT_R16_UNORM) return; // three.js has no such format

  const texture = await new Promise((resolve, reject) => loader.parse(file.buffer, resolve, reject));
  const colorSpace = depth === 8 ? SRGBColorSpace : LinearSRGBColorSpace;
  assert.equal(texture.colorSpace, output === 'color' ? colorSpace : NoColorSpace);
  assert.equal(texture.mipmaps.length, 32 - Math.clz32(Math.max(width, height)));
  for (const level of texture.mipmaps) assert.equal(level.data.length, level.width * level.height * channels);
  if (depth === 16) return; // its exporter has only half floats

  const theirs = read(await new KTX2Exporter().parse(texture));
  for (const key of ['vkFormat', 'typeSize', 'dataFormatDescriptor']) assert.deepEqual(container[key], theirs[key]);
}

let checked = 0;
for (const size of ['1x1', '1x6', '7x3', '64x64']) {
  for (const depth of ['8', '16', '32']) {
    render('--size', size, '--depth', depth, '--format', 'raw');
    for (const line of render('--size', size, '--depth', depth, '--format', 'ktx2')) {
      await check(line).catch((cause) => assert.fail(`${line.output}, ${size}, ${depth} bits: ${cause.message}`));
      ++checked;
    }
  }
}
console.log(`${checked} KTX2 files are read right`);
