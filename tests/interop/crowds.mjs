// Gives crowds as .glb to gltf-validator. With --blender, Blender imports them too, and is held to the CSV.
//
//   npm install --prefix tests/interop && node tests/interop/crowds.mjs build/leaven [--blender]
//
// It is `blender` on the PATH, or what BLENDER names.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { complaintsOf, spoiled } from './glb.mjs';

const [command, flag] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'leaven-crowds-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const kMetres = 1e-3; // Blender rounds a key's time, which moves a member a little along its way
const kDegrees = 0.1;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const yard = beside('crowds.recipe');
const wolves = beside('../../samples/crowds/wolves.recipe');

// `both` are the flags that the CSV takes too.
function exported(name, recipe, both, only = [], scale = 1) {
  const [glb, csv] = ['glb', 'csv'].map((extension) => join(scratch, `${name}.${extension}`));
  const words = ['simulate', recipe, '7', '--scale', `${scale}`, ...both];
  execFileSync(command, [...words, ...only, '-o', glb]);
  execFileSync(command, [...words, '-o', csv]);
  return { name, glb, csv, scale, turn: only.includes('--turn') };
}

const everything = ['--parent', '--turn', '--meshes'];
const files = [
  exported('empties', yard, ['--to', '4s']),
  exported('everything', yard, ['--to', '4s'], everything),
  exported('unturned', yard, ['--to', '1s'], ['--meshes']),
  exported('sparse', yard, ['--from', '13f', '--to', '20s', '--every', '7'], ['--turn', '--parent'], 100),
  exported('late', yard, ['--from', '10min', '--to', '602s', '--group', 'swifts']),
  exported('one-frame', yard, ['--from', '1s', '--to', '1s'], everything),
  exported('labelled', yard, ['--to', '5f', '--label', 'swifts=Mauersegler "ö", \\', '--label', 'alpha=α'], everything),
  exported('nobody', yard, ['--group', 'nobody']),
  exported('nobody-on-the-ground', yard, ['--group', 'nobody'], everything),
  exported('wolves', wolves, ['--to', '2s'], everything),
];
for (const { name, glb } of files) assert.deepEqual(await complaintsOf(readFileSync(glb)), [], `${name}.glb`);
const unbounded = spoiled(readFileSync(files[0].glb), ({ accessors }) => delete accessors[0].max);
assert.notDeepEqual(await complaintsOf(unbounded), [], 'the validator misses times with no bounds');
console.log(`gltf-validator has no errors or warnings for ${files.length} crowds`);

function withFault(name, spoil) {
  const glb = join(scratch, `${name}.glb`);
  writeFileSync(glb, spoiled(readFileSync(files[1].glb), spoil));
  return { ...files[1], name, glb };
}

function swapTracks({ animations: [{ channels }] }, path) {
  const [first, second] = channels.filter(({ target }) => target.path === path);
  [first.sampler, second.sampler] = [second.sampler, first.sampler];
}

function checkInBlender() {
  const faults = [
    withFault('two paths mixed up', (json) => swapTracks(json, 'translation')),
    withFault('two headings mixed up', (json) => swapTracks(json, 'rotation')),
    withFault('a group moved by 1 cm', ({ nodes }) => (nodes[0].translation = [0, 0, 0.01])),
  ];
  const [jobs, results] = ['jobs.json', 'results.json'].map((name) => join(scratch, name));
  writeFileSync(jobs, JSON.stringify([...files, ...faults]));
  execFileSync(process.env.BLENDER ?? 'blender', ['--background', '--factory-startup', '--python-exit-code', '1',
    '--python', beside('crowds_in_blender.py'), '--', jobs, results], { maxBuffer: 1 << 28 });
  const measured = JSON.parse(readFileSync(results));
  const agrees = (name) => measured[name].metres <= kMetres && measured[name].degrees <= kDegrees;
  for (const { name } of files) {
    const { rows, metres, degrees } = measured[name];
    console.log(`${name}: Blender is within ${metres.toExponential(1)} m and ${degrees.toFixed(4)}° in ${rows} rows`);
    assert.ok(agrees(name), `Blender differs from ${name}.csv`);
    assert.equal(rows === 0, name.startsWith('nobody'), `the rows of ${name}.csv`);
  }
  for (const { name } of faults) {
    assert.ok(!agrees(name), `${name} is missed`);
    console.log(`${name} is noticed`);
  }
}

if (flag === '--blender') checkInBlender();
