// @ts-check
// Expands the samples as the page is used. It fetches no picture.
import { Leaven } from 'leaven';

/** @typedef {import('leaven').Asset} Asset */

const kThumbnailWidth = 96;
const kPictureWidth = 512;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const seedBox = /** @type {HTMLInputElement} */ (element('seed'));
const stage = /** @type {HTMLCanvasElement} */ (element('picture'));

const bytes = await (await fetch('samples.lvb')).arrayBuffer();
const pack = (await Leaven.load()).open(bytes);
const thumbnails = new Map(pack.assets.map((asset) => [asset, addToShelf(asset)]));

let shown = pack.assets[0];
/** What the user has changed. @type {import('leaven').Request & {params: object, outputs: string[]}} */
let request = { params: {}, outputs: [] };
let staging = new AbortController();
let shelving = new AbortController();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {Asset} asset */
function mainOutput(asset) {
  return asset.outputs.includes('color') ? 'color' : asset.outputs[0];
}

/** Pixel art is enlarged by the page. @param {Asset} asset */
function isPixelArt(asset) {
  return asset.crisp || (asset.kind === 'texture' && asset.width <= 64);
}

/** @param {Asset} asset */
function addToShelf(asset) {
  const canvas = make('canvas', {});
  element('shelf').append(make('button', { name: asset.name, onclick: () => show(asset) }, canvas, asset.name));
  return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas @param {Asset} asset @param {number} width
 * @param {import('leaven').Request} given @param {AbortSignal} signal
 */
async function paint(canvas, asset, width, given, signal) {
  const sized = { ...given, seed: seedBox.value, width: isPixelArt(asset) ? 0 : width };
  const { outputs, exports } = await pack.expandInSlices(asset.name, sized, { signal });
  const [picture] = Object.values(outputs);
  Object.assign(canvas, { width: picture.width, height: picture.height, className: isPixelArt(asset) ? 'crisp' : '' });
  canvas.getContext('2d')?.putImageData(new ImageData(picture.pixels, picture.width), 0, 0);
  return exports;
}

/** The last good picture stays. @param {unknown} fault */
function complain(fault) {
  if (fault instanceof Error && fault.name !== 'AbortError') element('fault').textContent = fault.message;
}

async function restage() {
  staging.abort();
  staging = new AbortController();
  stage.ariaBusy = 'true';
  const start = performance.now();
  const exports = await paint(stage, shown, shown.kind === 'texture' ? kPictureWidth : 3 * shown.width, request, staging.signal);
  const facts = Object.entries(exports).filter(([, value]) => !Array.isArray(value)).map((entry) => entry.join(': '));
  element('facts').textContent = [`${Math.round(performance.now() - start)} ms`, ...facts].join(', ');
  element('fault').textContent = '';
  stage.ariaBusy = 'false';
}

async function reshelve() {
  shelving.abort();
  const { signal } = (shelving = new AbortController());
  for (const [asset, canvas] of thumbnails)
    await paint(canvas, asset, kThumbnailWidth, { outputs: [mainOutput(asset)] }, signal);
}

/** @param {string} name @param {HTMLInputElement | HTMLSelectElement} input @param {(value: string) => void} take */
function addControl(name, input, take) {
  const readout = make('output', {});
  const read = () => (readout.value = input.type === 'range' ? String(Number(Number(input.value).toPrecision(3))) : '');
  input.name = name;
  input.oninput = () => {
    read();
    take(input.value);
    restage().catch(complain);
  };
  read();
  element('controls').append(make('label', {}, name, input, readout));
}

/** @param {string} name @param {string[]} options @param {string} value @param {(value: string) => void} take */
function addChoice(name, options, value, take) {
  const items = options.map((option) => make('option', { selected: option === value }, option));
  if (options.length > 1) addControl(name, make('select', {}, ...items), take);
}

/** @param {string} name @param {number[]} range Least, most, step and value. @param {(value: number) => void} take */
function addSlider(name, [min, max, step, value], take) {
  const limits = { type: 'range', min: String(min), max: String(max), step: step === 0 ? 'any' : String(step) };
  if (max > min) addControl(name, make('input', { ...limits, value: String(value) }), (text) => take(Number(text)));
}

/** @param {import('leaven').Param} param @param {import('leaven').ParamValue} value */
function addParam({ name, low, high, whole }, value) {
  if (Array.isArray(value)) {
    const hex = value.slice(0, 3).map((part) => Math.round(255 * Math.min(Math.max(part, 0), 1)).toString(16).padStart(2, '0'));
    addControl(name, make('input', { type: 'color', value: `#${hex.join('')}` }), (text) => {
      request.params[name] = [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16) / 255);
    });
    return;
  }
  const reach = 2 * Math.abs(value) || 1;
  const limits = high - low < 1e30 ? [low, high] : [-reach, reach];
  addSlider(name, [...limits, whole ? 1 : 0, value], (number) => (request.params[name] = number));
}

// A param that the user has not moved follows the seed.
function addControls() {
  const values = { ...pack.defaults(shown.name, seedBox.value), ...request.params };
  const { animations, directions } = shown;
  const playing = animations.find(({ name }) => name === request.animation) ?? animations[0];
  element('controls').replaceChildren();
  addChoice('output', shown.outputs, request.outputs[0], (output) => (request.outputs = [output]));
  addChoice('animation', animations.map(({ name }) => name), playing?.name, (animation) => {
    Object.assign(request, { animation, frame: 0 });
    addControls();
  });
  addSlider('frame', [0, (playing?.frames ?? 1) - 1, 1, request.frame ?? 0], (frame) => (request.frame = frame));
  addSlider('direction', [0, directions - 1, 1, request.direction ?? 0], (direction) => (request.direction = direction));
  for (const param of shown.params) addParam(param, values[param.name]);
}

async function refresh() {
  addControls();
  await restage();
}

/** @param {Asset} asset */
function show(asset) {
  shown = asset;
  request = { params: {}, outputs: [mainOutput(asset)] };
  element('name').textContent = asset.name;
  for (const [own, canvas] of thumbnails) /** @type {HTMLElement} */ (canvas.parentElement).ariaPressed = String(own === asset);
  refresh().catch(complain);
}

function reseed() {
  refresh().catch(complain);
  reshelve().catch(complain);
}

seedBox.oninput = reseed;
element('shuffle').onclick = () => {
  seedBox.value = String(Math.floor(Math.random() * 1e6));
  reseed();
};
element('summary').textContent = `${pack.assets.length} assets from ${bytes.byteLength.toLocaleString('en')} bytes, expanded here`;
show(pack.assets.find(({ name }) => name === 'bricks') ?? shown);
reshelve().catch(complain);
