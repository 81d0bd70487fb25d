// Installs the packed module, and holds it and the gallery in Chromium to the native pixels.
//
//   ./dev web && node tests/interop/web.mjs build/leaven build/web
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { argv } from 'node:process';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { here, openBrowser } from './browser.mjs';

const [leaven, site] = argv.slice(2).map((path) => resolve(path));
const folder = mkdtempSync(join(tmpdir(), 'leaven-web-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: 'utf8' });
const samples = join(site, 'samples.lvb');
const pixelsOf = (path) => PNG.sync.read(readFileSync(join(folder, path))).data;

function native(asset, seed, ...flags) {
  const line = JSON.parse(run(leaven, 'render', samples, '--asset', asset, '--json', '--output', 'color', ...flags, '--', seed));
  return { ...line, pixels: pixelsOf(line.path) };
}

const assertSame = (found, expected, what) => assert.ok(Buffer.from(found).equals(expected), `${what} differs`);

async function installModule() {
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', join(site, readdirSync(site).find((name) => name.endsWith('.tgz'))));
  writeFileSync(join(folder, 'game.js'), "export * from 'leaven';");
  writeFileSync(join(folder, 'typed.ts'), `import { Leaven } from 'leaven';
    const pack = (await Leaven.load()).open(new Uint8Array());
    new ImageData(pack.expand('wall', { seed: 1n }).outputs.color.pixels, 8);
    // @ts-expect-error
    pack.expand('wall', { size: 8 });`);
  run(join(here, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', 'typed.ts');
  return (await import(pathToFileURL(join(folder, 'game.js')))).Leaven.load();
}

async function checkExpanding(pack) {
  const seed = '18446744073709551615';
  const gun = pack.expand('gun', { seed, params: { wear: 0.5 } });
  const expected = native('gun', seed, '--set', 'wear=0.5');
  assertSame(gun.outputs.color.pixels, expected.pixels, 'a gun');
  assert.deepEqual([gun.exports.kind, gun.exports.reach], [expected.exports.kind, expected.exports.reach]);
  assert.deepEqual(pack.expand('gun', { seed: -1, params: pack.defaults('gun', -1n) }), pack.expand('gun', { seed }));
  assertSame(pack.expand('person', { seed: 3, animation: 'walk', frame: 4, direction: 2 }).outputs.color.pixels,
    native('person', '3', '--animation=walk', '--frame=4', '--direction=2').pixels, 'a frame');

  const heard = [];
  const sliced = pack.expandInSlices('rust', { width: 200 }, { sliceMs: 0, onProgress: (done) => heard.push(done) });
  assert.throws(() => pack.close(), /still uses/);
  const whole = pack.expand('rust', { width: 200 });
  assert.deepEqual(await sliced, whole);
  assert.ok(heard.length > 4 && heard.at(-1) === 1);
  const stop = new AbortController();
  await assert.rejects(pack.expandInSlices('rust', {}, { signal: stop.signal, onProgress: () => stop.abort() }), /abort/);

  for (const [request, message] of [[{ seed: 0.5 }, /64-bit/], [{ seed: 2 ** 60 }, /64-bit/], [{ width: -1 }, /whole/],
    [{ width: 99999 }, /limit/], [{ outputs: ['colour'] }, /there are: .*color/], [{ params: { wear: 2 } }, /limits/]])
    assert.throws(() => pack.expand('gun', request), message);
}

function checkAtlasAndTiles(pack) {
  const { pages, frames, exports } = pack.atlas([{ asset: 'gun', seed: 4 }, { asset: 'bug', seed: 5, animation: 'walk' }]);
  assert.deepEqual([frames.length, frames[15].frame, frames[15].item], [16, 14, 1]);
  const alone = pack.expand('gun', { seed: 4 });
  assert.deepEqual(exports[0], alone.exports);
  const { x, y, width, height, offsetX, offsetY, page } = frames[0];
  for (let at = 0; at < width * height; ++at) {
    const [column, row] = [at % width, Math.floor(at / width)];
    assert.equal(pages[page].pixels[4 * ((y + row) * pages[page].width + x + column) + 3],
      alone.outputs.color.pixels[4 * ((offsetY + row) * 128 + offsetX + column) + 3]);
  }

  const { tiles, tileAt } = pack.tiles('cobbles', { seed: 2, width: 16, into: 'sand', variants: 2 });
  run(leaven, 'tiles', samples, '2', '-o', '.', '--asset=cobbles', '--into=sand', '--size=16', '--variants=2');
  const preview = pixelsOf('preview.png');
  for (let cell = 0; cell < 64; ++cell) {
    const at = 4 * (Math.floor(cell / 8) * 16 * 128 + (cell % 8) * 16);
    assertSame(tiles[tileAt(cell % 8, Math.floor(cell / 8))].color.pixels.slice(0, 64), preview.subarray(at, at + 64), 'a tile');
  }
  assert.ok(tileAt(0, 0, [1, 1, 1, 1]) >= 30);
}

function checkCrowd(runtime) {
  writeFileSync(join(folder, 'c.recipe'), `crowd c { arena(20, 20); target goal = [1, 1]
    group few(2) { halt() }
    group rest(5) { wander(); trigger go { arrive(goal) } } }`);
  run(leaven, 'compile', 'c.recipe', '--compress=none', '-o', 'c.lvb');
  const crowd = runtime.open(readFileSync(join(folder, 'c.lvb'))).crowd('c', { seed: 3 });
  assert.deepEqual([crowd.rate, crowd.groups[1]], [30, { name: 'rest', first: 2, count: 5 }]);
  crowd.step(30);
  const [header, ...rows] = run(leaven, 'simulate', 'c.lvb', '3', '--from=1s', '--to=1s', '-o', '-').trim().split(/\r?\n/);
  const column = header.split(',').indexOf('x');
  assert.deepEqual([...crowd.members().positions],
    rows.flatMap((row) => row.split(',').slice(column, column + 2).map((text) => Math.fround(Number(text)))));
  crowd.moveTarget('goal', 15, 5);
  crowd.fire('go');
  crowd.step(1500);
  const [x, y] = crowd.members().positions.slice(-2);
  assert.ok(Math.hypot(x - 15, y - 5) < 0.5);
  crowd.close();
  assert.throws(() => crowd.step(), /closed/);
}

// A canvas keeps its pixels multiplied by alpha, so the page's own are caught on their way in.
async function checkGallery(names) {
  cpSync(site, join(folder, 'site'), { recursive: true });
  const browser = await openBrowser(folder);
  const page = await browser.open('site/index.html', () => {
    const { putImageData } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.putImageData = function (image, ...place) {
      this.canvas.painted = image;
      putImageData.call(this, image, ...place);
    };
  });
  const assertShows = async (asset, seed, ...flags) => {
    await page.waitForSelector('#picture[aria-busy=false]');
    const [width, digest] = await page.$eval('#picture', async ({ painted }) =>
      [painted.width, [...new Uint8Array(await crypto.subtle.digest('SHA-256', painted.data))]]);
    const { pixels } = native(asset, seed, `--size=${width}`, ...flags);
    assertSame(digest, Buffer.from(await crypto.subtle.digest('SHA-256', pixels)), `${asset} in the gallery`);
  };
  await page.waitForSelector('#picture[aria-busy=false]');
  await page.fill('#seed', '9007199254740993');
  for (const name of names) {
    await page.click(`#shelf [name=${name}]`);
    await assertShows(name, '9007199254740993');
  }
  await page.click('#shelf [name=gun]');
  await page.fill('#controls [name=wear]', '0.25');
  await assertShows('gun', '9007199254740993', '--set', 'wear=0.25');
  await page.fill('#seed', 'twelve');
  await page.waitForSelector('#fault:has-text("not a 64-bit seed")');
  await browser.close();
}

const runtime = await installModule();
assert.throws(() => runtime.open(readFileSync(samples).subarray(0, 100)), /checksum/);
const pack = runtime.open(readFileSync(samples));
await checkExpanding(pack);
checkAtlasAndTiles(pack);
checkCrowd(runtime);
const names = pack.assets.filter(({ outputs }) => outputs.includes('color')).map(({ name }) => name);
await checkGallery(names);
console.log(`The gallery shows ${names.length} assets with the native pixels`);
