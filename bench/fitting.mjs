// Times `leaven fit`, and sets its shapes beside geometrizejs's: fitting.mjs LEAVEN FOLDER [PNG...]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';

const require = createRequire(new URL('../tests/interop/', import.meta.url));
const { PNG } = require('pngjs');
const { Bitmap, ImageRunner, ShapeTypes } = require('geometrizejs');

const SPRITES = ['sprites/potions', 'sprites/ships', 'sprites/guns', 'creatures/bug', 'creatures/fish', 'meshes/tree'];
const BACKDROP = [96, 128, 160];

// The settings of its own documentation, with the kinds of shape that `fit` has.
const PEER = {
  shapeTypes: [ShapeTypes.ROTATED_RECTANGLE, ShapeTypes.ROTATED_ELLIPSE, ShapeTypes.TRIANGLE],
  candidateShapesPerStep: 50,
  shapeMutationsPerStep: 100,
  alpha: 128,
};

/** @typedef {{width: number, height: number, data: Uint8Array}} Pixels */

const [leaven, folder, ...given] = process.argv.slice(2);

/** @type {(path: string) => Pixels} */
const read = (path) => PNG.sync.read(readFileSync(path));

/** @type {(recipe: string, ...flags: string[]) => string} */
function render(recipe, ...flags) {
  const path = join(folder, `${basename(recipe, '.recipe')}.png`);
  execFileSync(leaven, ['render', recipe, '--output=color', '--name', path, ...flags]);
  return path;
}

/** @type {(image: string, ...flags: string[]) => {shapes: number, path: string, seconds: number, mebibytes: number}} */
function fit(image, ...flags) {
  const command = ['-f%M', leaven, 'fit', image, '-o', join(folder, 'fitted.recipe'), '--json', ...flags];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync('/usr/bin/time', command, { encoding: 'utf8' });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  return { ...JSON.parse(stdout), seconds, mebibytes: Number(stderr.trim().split('\n').pop()) / 1024 };
}

/** @type {(a: ArrayLike<number>, b: ArrayLike<number>) => number} */
function errorBetween(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; ++i) sum += i % 4 === 3 ? 0 : (a[i] - b[i]) ** 2;
  return Math.sqrt(sum / (0.75 * a.length)) / 255;
}

/** @type {(a: Uint8Array, b: Uint8Array) => number} */
function overlapOf(a, b) {
  let both = 0;
  let either = 0;
  for (let i = 3; i < a.length; i += 4) {
    both += Number(a[i] > 127 && b[i] > 127);
    either += Number(a[i] > 127 || b[i] > 127);
  }
  return both / either;
}

// The peer cannot leave a ground clear, so both are given the picture on a plain one.
/** @type {(image: string) => void} */
function compare(image) {
  const original = read(image);
  const data = original.data.map((value, i, all) =>
    i % 4 === 3 ? 255 : Math.round(BACKDROP[i % 4] + ((value - BACKDROP[i % 4]) * all[i | 3]) / 255),
  );
  const flat = join(folder, 'flat.png');
  writeFileSync(flat, PNG.sync.write({ ...original, data }));
  const own = fit(flat, '--mode=shapes', '--threads=1');
  const error = errorBetween(data, read(render(own.path)).data);

  const start = performance.now();
  const runner = new ImageRunner(Bitmap.createFromByteArray(original.width, original.height, [...data]));
  for (let shape = 0; shape < own.shapes; ++shape) runner.step(PEER);
  const seconds = (performance.now() - start) / 1000;
  const peerError = errorBetween(data, runner.getImageData().getBytes().b);

  const isSprite = original.data.some((value, i) => i % 4 === 3 && value < 128);
  const overlap = isSprite ? overlapOf(original.data, read(render(fit(image, '--mode=shapes').path)).data) : 1;
  console.log(
    `${basename(image).padEnd(16)} ${own.shapes} shapes  error ${error.toFixed(4)} against ${peerError.toFixed(4)}  ` +
      `${own.seconds.toFixed(2)} s against ${seconds.toFixed(2)} (${(own.seconds / seconds).toFixed(3)})  ` +
      `silhouette ${(100 * overlap).toFixed(1)}%`,
  );
}

mkdirSync(folder, { recursive: true });
for (const image of given) compare(image);
if (given.length === 0) {
  for (const name of SPRITES) compare(render(`samples/${name}.recipe`, '--size=256'));
  for (const size of [256, 4096]) {
    const image = render('samples/materials/cobbles.recipe', `--size=${size}`);
    for (const mode of ['material', 'shapes']) {
      const { seconds, mebibytes } = fit(image, `--mode=${mode}`);
      console.log(`${mode} at ${size}: ${seconds.toFixed(1)} s, ${mebibytes.toFixed(0)} MiB`);
    }
  }
}
