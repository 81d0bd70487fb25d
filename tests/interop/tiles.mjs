// Has Tiled read the tile sets: it must draw our preview, and keep the Wang set when it saves one in its own format.
//
//   npm install --prefix tests/interop && node tests/interop/tiles.mjs build/leaven
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';

const folder = mkdtempSync(join(tmpdir(), 'leaven-tiles-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const recipe = join(folder, 't.recipe');
writeFileSync(recipe, `
texture moss { size 48x32; out color = noise(cells: 6).ramp(#203010, #80a040) }
texture wall { size 48x32; out color = bricks(2, 4).random.ramp(#802010, #e0a060) * (0.5 + noise(cells: 8)) }
`);

const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen', HOME: folder, XDG_RUNTIME_DIR: folder };
const run = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', env, stdio: 'pipe' });
const picture = (path) => PNG.sync.read(readFileSync(path));
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));

function assertDrawsPreview(map, preview) {
  run('tmxrasterizer', '--no-smoothing', map, `${map}.png`);
  const drawn = picture(`${map}.png`);
  assert.deepEqual([drawn.width, drawn.height], [preview.width, preview.height]);
  assert.ok(drawn.data.equals(preview.data), `${map} is not drawn as the preview`);
}

// A wangid runs clockwise from the top edge, so its odd entries are the corners from the top right.
function assertCornersAgree(map, tileset) {
  run('tiled', '--export-tileset', 'tsx', tileset, `${tileset}.tsx`);
  const saved = readFileSync(`${tileset}.tsx`, 'utf8');
  assert.match(saved, /<wangset [^>]*type="corner"/);
  const ids = [...saved.matchAll(/<wangtile tileid="\d+" wangid="([\d,]+)"/g)].map((match) => match[1].split(','));
  assert.equal(ids.length, json(tileset).tilecount);
  const cells = map.layers[0].data.map((id) => ids[id - 1]);
  cells.forEach((cell, i) => {
    const right = (i + 1) % map.width === 0 ? undefined : cells[i + 1];
    const below = cells[i + map.width];
    if (right) assert.deepEqual([cell[1], cell[3]], [right[7], right[5]]);
    if (below) assert.deepEqual([cell[5], cell[3]], [below[7], below[1]]);
  });
}

const cases = [[], ['--variants', '7'], ['--corners', '3'], ['--asset', 'wall', '--into', 'moss']];
cases.forEach((flags, index) => {
  const out = join(folder, `set ${index}`);
  const paths = run(process.argv[2], 'tiles', recipe, '5', '-o', out, ...flags).split('\n');
  const tileset = paths.find((path) => path.endsWith('.tsj'));
  const preview = picture(join(out, 'preview.png'));
  const map = json(join(out, 'preview.tmj'));
  writeFileSync(join(out, 'linked.tmj'), JSON.stringify({ ...map, tilesets: [{ firstgid: 1, source: tileset }] }));
  for (const name of ['preview.tmj', 'linked.tmj']) assertDrawsPreview(join(out, name), preview);
  assertCornersAgree(map, tileset);
});
console.log(`Tiled draws ${cases.length} tile sets as their previews`);
