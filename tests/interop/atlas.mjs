// Has PixiJS and Phaser play atlases in headless Chromium, and holds what they draw to `leaven render`.
//
//   npm install --prefix tests/interop && node tests/interop/atlas.mjs build/leaven
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { here, openBrowser } from './browser.mjs';

const scratch = mkdtempSync(join(tmpdir(), 'leaven-atlas-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const kTolerance = 1; // of 255, since the browser premultiplies with its own rounding
const kFormats = ['pixi', 'phaser', 'aseprite'];

function leaven(...words) {
  const lines = execFileSync(process.argv[2], words, { encoding: 'utf8', maxBuffer: 1 << 28 });
  return lines.trim().split('\n').map((line) => (words.includes('--json') ? JSON.parse(line) : line));
}

// Rates and modes come from the recipe's text, so that nothing the atlas says is taken on trust.
function timingOf(text, asset, animation) {
  const declaration = new RegExp(`sprite ${asset}\\b[^]*?animation ${animation}\\((.*)\\)`).exec(text)[1];
  return { rate: Number(/rate: ([\d.]+)/.exec(declaration)?.[1] ?? 12), mode: /mode: (\w+)/.exec(declaration)?.[1] };
}

// Renders every frame of the recipes' colour into one file, and lists them by clip.
function prepare(title, recipes, seeds) {
  const [pack] = leaven('compile', ...recipes, '-o', join(scratch, `${title}.lvb`));
  const text = recipes.map((recipe) => readFileSync(recipe, 'utf8')).join('\n');
  const lines = leaven('render', pack, seeds, '-o', join(scratch, title), '--output', 'color', '--format', 'raw',
    '--animation', 'all', '--frame', 'all', '--json');
  const clips = new Map();
  const exports = {};
  let offset = 0;
  for (const { asset, seed, animation, width, height, anchor, ...line } of lines) {
    const name = [asset, seed, animation].filter(Boolean).join('-');
    const timing = animation ? timingOf(text, asset, animation) : { still: true, rate: 10 };
    if (!clips.has(name)) clips.set(name, { name, ...timing, frames: [] });
    clips.get(name).frames.push({ width, height, anchor: anchor ?? [width / 2, height / 2], offset });
    exports[`${asset}-${seed}`] ??= line.exports ?? {};
    offset += 4 * width * height;
  }
  writeFileSync(join(scratch, `${title}.raw`), Buffer.concat(lines.map(({ path }) => readFileSync(path))));
  return { title, pack, seeds, clips: [...clips.values()], exports };
}

const browser = await openBrowser(scratch);
let runs = 0;

// `spoil` rewrites the JSON before the engine sees it.
async function play({ title, pack, seeds, clips }, format, flags, spoil = (text) => text) {
  const folder = `/run-${++runs}`;
  const files = leaven('atlas', pack, seeds, '-o', join(scratch, folder), '--format', format, ...flags);
  const texts = files.filter((path) => path.endsWith('.json'));
  for (const path of texts) writeFileSync(path, spoil(readFileSync(path, 'utf8')));

  const job = { format, folder, stems: texts.map((path) => basename(path, '.json')), clips, pixelsAt: `/${title}.raw` };
  const result = await browser.play('/players.mjs', job);
  return { ...result, wrong: result.differences.filter(({ by }) => by > kTolerance) };
}

async function check(suite, format, flags) {
  const result = await play(suite, format, flags);
  assert.deepEqual(result.complaints, [], `${format} complains of ${suite.title}`);
  assert.deepEqual(result.wrong.slice(0, 5), [], `${format} draws ${suite.title} wrong`);
  const exports = Object.entries(result.variants).map(([name, variant]) => [name, variant.exports]);
  assert.deepEqual(Object.fromEntries(exports), suite.exports);
  const worst = Math.max(...result.differences.map(({ by }) => by));
  console.log(`${[suite.title, format, ...flags].join(' ')}: ${result.differences.length} frames of ` +
    `${suite.clips.length} clips on ${result.pages} page(s) differ by at most ${worst}`);
  return result;
}

try {
  const traps = prepare('traps', [join(here, 'atlas.recipe')], '-1..3');
  for (const format of kFormats) {
    const result = await check(traps, format, ['--max-size', '96']);
    assert.equal(result.pages, 3);
    if (format === 'phaser') assert.equal(result.normalMaps, 3);
  }
  await check(traps, 'phaser', ['--max-size', '48', '--split-animations', '--padding', '0', '--extrude', '0']);

  const few = { ...traps, seeds: '1', clips: traps.clips.filter(({ name }) => /^hopper-1-/.test(name)) };
  for (const [fault, format, spoil] of [
    ['a rectangle one pixel out', 'pixi', (text) => text.replace('"frame": {"x": 1,', '"frame": {"x": 2,')],
    ['a ping-pong that only loops', 'phaser', (text) => text.replace('"yoyo": true', '"yoyo": false')],
    ['a tag one frame short', 'aseprite', (text) => text.replace('"to": 5', '"to": 4')],
  ]) {
    const { wrong } = await play(few, format, ['--asset', 'hopper'], spoil);
    assert.equal(new Set(wrong.map(({ name }) => name)).size, 1, `${fault} should spoil just one clip`);
    console.log(`${fault} is noticed in ${format}`);
  }

  const folder = join(here, '../../samples/sprites');
  if (existsSync(folder)) {
    const recipes = readdirSync(folder).filter((name) => name.endsWith('.recipe')).map((name) => join(folder, name));
    const samples = prepare('samples', recipes, '1..3');
    for (const format of kFormats) await check(samples, format, []);
  }
} finally {
  await browser.close();
}
