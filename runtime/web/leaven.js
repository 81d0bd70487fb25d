// @ts-check
// Leaven's runtime for browsers and Node. docs/browser.md is the guide, and module.c guards the layouts used here.

/**
 * @typedef {bigint | number | string} Seed A whole number of up to 64 bits. Beyond 2^53, use a bigint or text.
 * @typedef {number | number[]} ParamValue A number, or red, green, blue and optionally alpha from 0 to 1.
 * @typedef {Record<string, number | number[] | string | boolean>} Exports
 * @typedef {{name: string, color: boolean, low: number, high: number, whole: boolean}} Param
 * @typedef {{name: string, frames: number, rate: number, loop: 'loop' | 'once' | 'ping_pong'}} Animation
 * @typedef {{name: string, kind: 'texture' | 'sprite' | 'mesh' | 'crowd', width: number, height: number,
 *   crisp: boolean, directions: number, outputs: string[], params: Param[], animations: Animation[]}} Asset
 * @typedef {{seed?: Seed, width?: number, height?: number, params?: Record<string, ParamValue>}} Variant
 * @typedef {Variant & {outputs?: string[], animation?: string, frame?: number, direction?: number}} Request
 * @typedef {{width: number, height: number, pixels: Uint8ClampedArray<ArrayBuffer>}} Picture RGBA, as ImageData takes it.
 * @typedef {{outputs: Record<string, Picture>, exports: Exports}} Expansion
 * @typedef {{item: number, animation: number, frame: number, direction: number, page: number, x: number, y: number,
 *   width: number, height: number, offsetX: number, offsetY: number, sourceWidth: number, sourceHeight: number,
 *   anchorX: number, anchorY: number}} Frame
 * @typedef {{pages: Picture[], frames: Frame[], exports: Exports[]}} Atlas
 * @typedef {{tiles: Record<string, Picture>[], tileAt: (x: number, y: number, corners?: number[]) => number}} Tileset
 * @typedef {{groups: {name: string, first: number, count: number}[], rate: number, step: (steps?: number) => void,
 *   members: () => {positions: Float32Array, headings: Float32Array, speeds: Float32Array},
 *   moveTarget: (name: string, x: number, y: number) => void,
 *   fire: (trigger: string, first?: number, count?: number) => void, close: () => void}} Crowd
 */

export class LeavenError extends Error {
  /** @param {string} message @param {number} status A `leaven_status`. */
  constructor(message, status = 1) {
    super(message);
    this.status = status;
  }
}

/** @template T @param {number} count @param {(index: number) => T} make */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @param {string} what @param {number} value */
function whole(what, value) {
  if (value !== value >>> 0) throw new LeavenError(`${what} must be a whole number from 0, and is ${value}`);
  return value;
}

/** @param {Seed} seed */
function seedWords(seed) {
  const exact = typeof seed === 'number' ? Number.isSafeInteger(seed) : /^\s*-?\d+\s*$/.test(String(seed));
  const bits = exact ? BigInt(seed) : 0n;
  if (!exact || bits < -(2n ** 63n) || bits >= 2n ** 64n) throw new LeavenError(`"${seed}" is not a 64-bit seed`);
  return [Number(BigInt.asUintN(32, bits)), Number(BigInt.asUintN(32, bits >> 32n))];
}

/** @param {string} what @param {string} name @param {string[]} names */
function indexOf(what, name, names) {
  if (!names.includes(name)) throw new LeavenError(`there is no ${what} "${name}"; there are: ${names.join(', ')}`);
  return names.indexOf(name);
}

// Blocks of the module's memory that are freed together. Growing the memory detaches every view, so none is kept.
class Scratch {
  /** @param {any} api */
  constructor(api) {
    this.api = api;
    /** @type {number[]} */
    this.blocks = [];
    this.error = this.room(256);
    this.result = this.room(64);
  }

  /** @param {number} size */
  room(size) {
    const block = size < 2 ** 31 ? this.api.calloc(1, size + 1) >>> 0 : 0;
    if (block === 0) throw new LeavenError(`out of memory: could not allocate ${size} bytes`, 7);
    this.blocks.push(block);
    return block;
  }

  /** @param {number} at @param {number} count */
  words(at, count) {
    return new Uint32Array(this.api.memory.buffer, at >>> 0, count).slice();
  }

  /** @param {number} at @param {number} count */
  floats(at, count) {
    return new Float32Array(this.words(at, count).buffer);
  }

  /** @param {number} at */
  text(at) {
    const bytes = new Uint8Array(this.api.memory.buffer, at >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @param {number} at @param {number} width @param {number} height @returns {Picture} */
  picture(at, width, height) {
    return { width, height, pixels: new Uint8ClampedArray(this.words(at, width * height).buffer) };
  }

  /** @param {Uint8Array | string | number[]} value Bytes, text or words. */
  put(value) {
    if (Array.isArray(value)) value = new Uint8Array(Uint32Array.from(value).buffer);
    if (typeof value === 'string') value = new TextEncoder().encode(value);
    const block = this.room(value.length);
    new Uint8Array(this.api.memory.buffer).set(value, block);
    return block;
  }

  /** Calls a function that returns a struct. @param {Function} call @param {number[]} given */
  struct(call, ...given) {
    call(this.result, ...given);
    return this.words(this.result, 16);
  }

  /** Calls a function whose last parameter is the error. @param {Function} call @param {number[]} given */
  checked(call, ...given) {
    const result = call(...given, this.error) >>> 0;
    const [status] = this.words(this.error, 1);
    if (status !== 0) throw new LeavenError(this.text(this.error + 8), status);
    return result;
  }

  free() {
    for (const block of this.blocks.splice(0)) this.api.free(block);
  }
}

export class Pack {
  #api;
  #pack;
  #context;
  #borrowers = 0;

  /** Use `Leaven.open`. @param {any} api @param {number} context @param {Uint8Array} bytes */
  constructor(api, context, bytes) {
    this.#api = api;
    this.#context = context;
    const scratch = new Scratch(api);
    try {
      this.#pack = scratch.checked(api.leaven_load, scratch.put(bytes), bytes.length, 0);
      /** @type {readonly Asset[]} */
      this.assets = times(api.leaven_asset_count(this.#pack), (asset) => this.#describe(scratch, asset));
    } finally {
      scratch.free();
    }
  }

  /** @param {string} asset @param {Request} request @returns {Expansion} */
  expand(asset, request = {}) {
    return this.#using((scratch) => {
      const { at, collect } = this.#request(scratch, asset, request);
      scratch.checked(this.#api.leaven_expand, this.#context, this.#pack, at);
      return collect();
    });
  }

  /**
   * The same, but it lets the page run about every `sliceMs`. Several may be under way at once.
   * @param {string} asset
   * @param {Request} request
   * @param {{signal?: AbortSignal, onProgress?: (done: number) => void, sliceMs?: number}} options
   * @returns {Promise<Expansion>}
   */
  async expandInSlices(asset, request = {}, { signal, onProgress, sliceMs = 8 } = {}) {
    const scratch = this.#scratch();
    let context = 0;
    ++this.#borrowers;
    try {
      signal?.throwIfAborted();
      const { at, collect } = this.#request(scratch, asset, request);
      context = scratch.checked(this.#api.leaven_context_create, 0);
      scratch.checked(this.#api.leaven_expand_begin, context, this.#pack, at);
      for (let done = 0, start = performance.now(); done < 1; ) {
        scratch.checked(this.#api.leaven_expand_resume, context, scratch.result);
        [done] = scratch.floats(scratch.result, 1);
        if (done < 1 && performance.now() < start + sliceMs) continue;
        onProgress?.(done);
        await new Promise((resolve) => setTimeout(resolve));
        signal?.throwIfAborted();
        start = performance.now();
      }
      return collect();
    } finally {
      --this.#borrowers;
      this.#api.leaven_context_destroy(context);
      scratch.free();
    }
  }

  /** The values that the params have for a seed, unless they are set. @param {string} asset @param {Seed} seed */
  defaults(asset, seed = 0) {
    const [index, { params }] = this.#find(asset);
    const [low, high] = seedWords(seed).map(BigInt);
    return this.#using((scratch) => {
      const read = (/** @type {Param} */ { name, color }, /** @type {number} */ param) => {
        const call = (/** @type {number} */ error) =>
          this.#api.leaven_param_default(this.#context, this.#pack, index, param, (high << 32n) | low, scratch.result, error);
        scratch.checked(call);
        const value = [...scratch.floats(scratch.result, 4)];
        return [name, color ? value : value[0]];
      };
      return /** @type {Record<string, ParamValue>} */ (Object.fromEntries(params.map(read)));
    });
  }

  /**
   * Packs every frame of every item.
   * @param {(Variant & {asset: string, animation?: string})[]} items
   * @param {{maxSize?: number, output?: string}} options
   * @returns {Atlas}
   */
  atlas(items, { maxSize = 0, output } = {}) {
    return this.#using((scratch) => {
      const api = this.#api;
      const listed = items.flatMap(({ asset, animation, ...variant }) => [...this.#variant(scratch, asset, variant),
        this.#animation(asset, animation), animation === undefined ? 0 : 1, 0, 0, 0, 0, 0, 0]);
      const layers = scratch.put([output ? scratch.put(output) : 0]);
      const options = scratch.put([whole('maxSize', maxSize), 0, 0, 0, 0, layers, 1, 0, 0, 0, 0, 0]);
      const atlas = scratch.checked(api.leaven_atlas_create, this.#context, this.#pack, scratch.put(listed), items.length, options, 0);
      const [firstFrame, frameCount, pageCount] = scratch.words(atlas, 3);
      const pages = times(pageCount, (page) => {
        const [width, height, pixels] = scratch.struct(api.leaven_atlas_page, atlas, page, 0);
        return scratch.picture(pixels, width, height);
      });
      const frames = times(frameCount, (index) => {
        const at = firstFrame + 60 * index;
        const [item, animation, frame, direction, page, x, y, width, height, offsetX, offsetY, sourceWidth, sourceHeight] =
          scratch.words(at, 13);
        const [anchorX, anchorY] = scratch.floats(at + 52, 2);
        return { item, animation, frame, direction, page, x, y, width, height, offsetX, offsetY, sourceWidth, sourceHeight,
          anchorX, anchorY };
      });
      const exports = items.map(({ asset }, item) =>
        this.#exports(scratch, this.#find(asset)[0], api.leaven_atlas_exports(atlas, item)));
      api.leaven_atlas_destroy(atlas);
      return { pages, frames, exports };
    });
  }

  /**
   * Makes tiles that join, each with every output.
   * @param {string} asset
   * @param {Variant & {cornerKinds?: number, variants?: number, into?: string}} request
   * @returns {Tileset}
   */
  tiles(asset, request = {}) {
    const { cornerKinds = 0, variants = 0, into } = request;
    return this.#using((scratch) => {
      const api = this.#api;
      const at = scratch.put([...this.#variant(scratch, asset, request), whole('cornerKinds', cornerKinds),
        whole('variants', variants), into ? scratch.put(into) : 0, 0, 0, 0]);
      const set = scratch.checked(api.leaven_tileset_create, this.#context, this.#pack, at);
      const tiling = [...scratch.words(set, 6)];
      const [count, width, height, layerCount, layers] = scratch.words(set + 24, 5);
      const names = [...scratch.words(layers, layerCount)].map((name) => scratch.text(name));
      const tiles = times(count, (tile) => Object.fromEntries(
        names.map((name, layer) => [name, scratch.picture(api.leaven_tileset_pixels(set, tile, layer), width, height)])));
      api.leaven_tileset_destroy(set);
      /** @type {Tileset['tileAt']} */
      const tileAt = (x, y, corners) => {
        const own = new Scratch(api);
        const tile = api.leaven_tile_at(own.put(tiling), x, y, corners ? own.put(Uint8Array.from(corners)) : 0);
        own.free();
        return tile;
      };
      return { tiles, tileAt };
    });
  }

  /** Makes a crowd ready to step. Close it before the pack. @param {string} asset @param {Variant} variant @returns {Crowd} */
  crowd(asset, variant = {}) {
    const api = this.#api;
    let crowd = this.#using((scratch) =>
      scratch.checked(api.leaven_crowd_create, this.#context, this.#pack, this.#request(scratch, asset, { ...variant, outputs: [] }).at));
    ++this.#borrowers;
    /** @template T @param {(scratch: Scratch, state: Uint32Array) => T} work */
    const open = (work) => this.#using((scratch) => {
      if (crowd === 0) throw new LeavenError('the crowd is closed');
      return work(scratch, scratch.words(api.leaven_crowd_state_of(crowd), 20));
    });
    return {
      rate: open((scratch) => scratch.floats(api.leaven_crowd_state_of(crowd), 3)[2]),
      groups: open((scratch, state) => times(state[16], (group) => {
        const [name, first, count] = scratch.words(state[11] + 32 * group, 3);
        return { name: scratch.text(name), first, count };
      })),
      members: () => open((scratch, state) => ({
        positions: scratch.floats(state[8], 2 * state[15]),
        headings: scratch.floats(state[9], state[15]),
        speeds: scratch.floats(state[10], state[15]),
      })),
      step: (steps = 1) => open((scratch) => void scratch.checked(api.leaven_crowd_step, crowd, whole('steps', steps))),
      moveTarget: (name, x, y) => open((scratch) =>
        void scratch.checked(api.leaven_crowd_move_target, crowd, api.leaven_crowd_find_target(crowd, scratch.put(name)), x, y)),
      fire: (name, first = 0, count) => open((scratch, state) => void scratch.checked(api.leaven_crowd_fire, crowd,
        api.leaven_crowd_find_trigger(crowd, scratch.put(name)), first, count ?? state[15] - first)),
      close: () => {
        if (crowd !== 0) --this.#borrowers;
        api.leaven_crowd_destroy(crowd);
        crowd = 0;
      },
    };
  }

  /** Frees the bytecode. Pictures are copies, and stay. */
  close() {
    if (this.#borrowers > 0) throw new LeavenError('a crowd or a sliced expansion still uses this pack');
    this.#api.leaven_unload(this.#pack);
    this.#pack = 0;
  }

  #scratch() {
    if (this.#pack === 0) throw new LeavenError('the pack is closed');
    return new Scratch(this.#api);
  }

  /** @template T @param {(scratch: Scratch) => T} work */
  #using(work) {
    const scratch = this.#scratch();
    try {
      return work(scratch);
    } finally {
      scratch.free();
    }
  }

  /** @param {string} name @returns {[number, Asset]} */
  #find(name) {
    const index = indexOf('asset', name, this.assets.map((asset) => asset.name));
    return [index, this.assets[index]];
  }

  /** @param {string} asset @param {string | undefined} name */
  #animation(asset, name) {
    return name === undefined ? 0 : indexOf('animation', name, this.#find(asset)[1].animations.map((each) => each.name));
  }

  /** @param {Scratch} scratch @param {number} asset @returns {Asset} */
  #describe(scratch, asset) {
    const api = this.#api;
    const [name, kind, width, height, crisp, outputs, params, animations, , directions] =
      scratch.struct(api.leaven_asset, this.#pack, asset);
    return {
      name: scratch.text(name),
      kind: /** @type {const} */ (['texture', 'sprite', 'mesh', 'crowd'])[kind],
      width, height, directions,
      crisp: crisp !== 0,
      outputs: times(outputs, (index) => scratch.text(scratch.struct(api.leaven_output, this.#pack, asset, index)[0])),
      params: times(params, (index) => {
        const info = scratch.struct(api.leaven_param, this.#pack, asset, index);
        const [, , low, high] = new Float32Array(info.buffer);
        return { name: scratch.text(info[0]), color: info[1] === 4, low, high, whole: info[4] !== 0 };
      }),
      animations: times(animations, (index) => {
        const info = scratch.struct(api.leaven_animation, this.#pack, asset, index);
        const loop = /** @type {const} */ (['loop', 'once', 'ping_pong'])[info[3]];
        return { name: scratch.text(info[0]), frames: info[1], rate: new Float32Array(info.buffer)[2], loop };
      }),
    };
  }

  /** The words that every kind of request has. @param {Scratch} scratch @param {string} asset @param {Variant} variant */
  #variant(scratch, asset, { seed = 0, width = 0, height = 0, params = {} }) {
    const settings = Object.entries(params).flatMap(([name, value]) => {
      const [red, green = red, blue = red, alpha = 1] = [value].flat();
      return [scratch.put(name), ...new Uint32Array(Float32Array.of(red, green, blue, alpha).buffer)];
    });
    return [this.#find(asset)[0], 0, ...seedWords(seed), whole('width', width), whole('height', height),
      scratch.put(settings), settings.length / 5];
  }

  /** @param {Scratch} scratch @param {string} asset @param {Request} request */
  #request(scratch, asset, request) {
    const [index, info] = this.#find(asset);
    const { outputs = info.outputs, animation, frame = 0, direction = 0 } = request;
    const variant = this.#variant(scratch, asset, request);
    const sized = scratch.put([...variant.slice(0, 6), ...times(10, () => 0)]);
    scratch.checked(this.#api.leaven_resolve_size, this.#pack, sized);
    const [width, height] = scratch.words(sized + 16, 2);
    const targets = outputs.map((name) => [indexOf('output', name, info.outputs), 0, scratch.room(4 * width * height), 0]);
    const exports = scratch.room(20 * scratch.struct(this.#api.leaven_asset, this.#pack, index)[8]);
    const playing = this.#animation(asset, animation);
    return {
      at: scratch.put([...variant.slice(0, 6), scratch.put(targets.flat()), targets.length, ...variant.slice(6), playing,
        whole('frame', frame), whole('direction', direction), exports, 0, 0]),
      collect: () => ({
        outputs: Object.fromEntries(outputs.map((name, nth) => [name, scratch.picture(targets[nth][2], width, height)])),
        exports: this.#exports(scratch, index, exports),
      }),
    };
  }

  /** @param {Scratch} scratch @param {number} asset @param {number} values @returns {Exports} */
  #exports(scratch, asset, values) {
    return Object.fromEntries(times(scratch.struct(this.#api.leaven_asset, this.#pack, asset)[8], (index) => {
      const [name, kind] = scratch.struct(this.#api.leaven_export, this.#pack, asset, index);
      const value = [...scratch.floats(values + 20 * index, 4)];
      const option = () => scratch.text(scratch.words(values + 20 * index + 16, 1)[0]);
      return [scratch.text(name), kind === 3 ? option() : [value[0], value, value.slice(0, 2), 0, value[0] !== 0][kind]];
    }));
  }
}

export class Leaven {
  #api;
  #context;

  /** Use `Leaven.load`. @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#api = /** @type {any} */ (instance.exports);
    this.#context = this.#api.leaven_context_create(0, 0);
  }

  /** @param {URL | string | BufferSource} wasm Where leaven.wasm is, or its bytes. It is beside this file by default. */
  static async load(wasm = new URL('leaven.wasm', import.meta.url)) {
    const bytes = typeof wasm === 'string' || wasm instanceof URL ? await bytesAt(wasm) : wasm;
    return new Leaven((await WebAssembly.instantiate(bytes)).instance);
  }

  /** @param {Uint8Array | ArrayBuffer} bytes A pack, compiled with `--compress none`. */
  open(bytes) {
    return new Pack(this.#api, this.#context, new Uint8Array(bytes));
  }
}

/** Node's fetch reads no files. @param {URL | string} place @returns {Promise<BufferSource>} */
async function bytesAt(place) {
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.('node:fs');
  if (files && !/^https?:/.test(String(place))) return files.readFileSync(place);
  const response = await fetch(place);
  if (!response.ok) throw new LeavenError(`cannot fetch ${place}: ${response.status}`);
  return response.arrayBuffer();
}
