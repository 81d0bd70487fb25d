// Runs in the browser. Each engine loads an atlas as docs/atlases.md says, and offers the same few calls.

const kSide = 320;

function readCanvas(gl, width, height) {
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, kSide - height, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

async function pixi(folder) {
  const { AnimatedSprite, Assets, autoDetectRenderer, Container, Sprite, Ticker } = await import(
    './node_modules/pixi.js/dist/pixi.min.mjs'
  );
  const renderer = await autoDetectRenderer({ preference: 'webgl', width: kSide, height: kSide, backgroundAlpha: 0 });
  const first = await Assets.load(`${folder}/atlas.json`);
  const sheets = [first, ...first.linkedSheets];
  for (const sheet of sheets) sheet.textureSource.scaleMode = sheet.data.meta.scaleMode;
  const stage = new Container();
  const ticker = new Ticker();
  let now = 0;
  let sprite;
  return {
    pages: sheets.length,
    variants: Object.assign({}, ...sheets.map((sheet) => sheet.data.meta.variants)),
    start({ name, still }) {
      stage.removeChildren();
      if (still) return void stage.addChild((sprite = Sprite.from(name)));
      const sheet = sheets.find((each) => name in each.animations);
      const { rate, mode } = sheet.data.meta.animations[name];
      sprite = stage.addChild(new AnimatedSprite(sheet.animations[name], false));
      Object.assign(sprite, { animationSpeed: rate / 60, loop: mode !== 'once', updateAnchor: true });
      sprite.play();
      ticker.minFPS = 0;
    },
    draw(milliseconds, x, y, width, height) {
      ticker.lastTime = now;
      ticker.update((now += milliseconds));
      sprite.update?.(ticker);
      sprite.position.set(x, y);
      renderer.render(stage);
      return readCanvas(renderer.gl, width, height);
    },
  };
}

// Gives a scene that has loaded its files, in a game that moves only when it is told to.
async function phaserScene(preload) {
  const Phaser = await import('./node_modules/phaser/dist/phaser.esm.min.js');
  const scene = await new Promise((resolve) => {
    const config = { type: Phaser.WEBGL, width: kSide, height: kSide, transparent: true, banner: false };
    const create = function () { resolve(this); };
    new Phaser.Game({ ...config, antialiasGL: false, audio: { noAudio: true }, scene: { preload, create } });
  });
  scene.game.loop.sleep();
  return scene;
}

function phaserPlayer(scene, makeSprite) {
  let now = 0;
  let sprite;
  return {
    start(clip) {
      sprite?.destroy();
      sprite = makeSprite(clip);
    },
    draw(milliseconds, x, y, width, height) {
      sprite.setPosition(x, y);
      scene.game.step((now += milliseconds), milliseconds);
      return readCanvas(scene.renderer.gl, width, height);
    },
  };
}

async function phaser(folder) {
  const scene = await phaserScene(function () {
    this.load.multiatlas('atlas', `${folder}/atlas.json`, folder);
    this.load.json('animations', `${folder}/atlas-animations.json`);
  });
  scene.anims.fromJSON(scene.cache.json.get('animations'));
  const texture = scene.textures.get('atlas');
  return {
    pages: texture.source.length,
    normalMaps: texture.dataSource.length,
    variants: texture.customData.variants,
    ...phaserPlayer(scene, ({ name, still }) =>
      still ? scene.add.sprite(0, 0, 'atlas', name) : scene.add.sprite(0, 0).play(name)),
  };
}

async function aseprite(folder, stems) {
  const scene = await phaserScene(function () {
    for (const stem of stems) this.load.aseprite(stem, `${folder}/${stem}.png`, `${folder}/${stem}.json`);
  });
  for (const stem of stems) scene.anims.createFromAseprite(stem);
  const metas = stems.map((stem) => scene.cache.json.get(stem).meta);
  const tags = metas.flatMap((meta) => meta.frameTags);
  return {
    pages: metas.length,
    variants: Object.assign({}, ...metas.map((meta) => meta.variants)),
    wholeMilliseconds: true,
    ...phaserPlayer(scene, ({ name }) =>
      scene.add.sprite(0, 0).play({ key: name, repeat: tags.find((tag) => tag.name === name).repeat ? 0 : -1 })),
  };
}

// The frames that should show, for a little more than one round.
function framesShown({ frames, mode }) {
  const last = frames.length - 1;
  const round = mode === 'ping_pong' ? Math.max(1, 2 * last) : last + 1;
  return Array.from({ length: last === 0 ? 1 : round + 2 }, (_, step) =>
    mode === 'once' ? Math.min(step, last) : last - Math.abs(last - (step % round)));
}

// The canvas is premultiplied and upside down, and is read with a margin that must stay clear.
const kMargin = 2;

function worstDifference(drawn, rendered, { width, height }) {
  let worst = 0;
  for (let i = 0; i < drawn.length; ++i) {
    const x = ((i >> 2) % (width + 2 * kMargin)) - kMargin;
    const y = height + kMargin - 1 - Math.floor((i >> 2) / (width + 2 * kMargin));
    const at = 4 * (y * width + x);
    const alpha = x >= 0 && x < width && y >= 0 && y < height ? rendered[at + 3] : 0;
    const expected = i % 4 === 3 || alpha === 0 ? alpha : Math.round((rendered[at + (i % 4)] * alpha) / 255);
    worst = Math.max(worst, Math.abs(drawn[i] - expected));
  }
  return worst;
}

// Plays every clip, looking halfway through each frame. A sprite stands where `leaven render` puts its anchor.
export async function play({ format, folder, stems, clips, pixelsAt }) {
  const engine = await { pixi, phaser, aseprite }[format](folder, stems);
  const rendered = new Uint8Array(await (await fetch(pixelsAt)).arrayBuffer());
  const differences = [];
  for (const clip of clips) {
    engine.start(clip);
    const duration = engine.wholeMilliseconds ? Math.round(1000 / clip.rate) : 1000 / clip.rate;
    for (const [step, index] of framesShown(clip).entries()) {
      const frame = clip.frames[index];
      const [x, y] = frame.anchor.map((pixels) => pixels + kMargin);
      const drawn = engine.draw(step === 0 ? duration / 2 : duration, x, y, frame.width + 2 * kMargin,
        frame.height + 2 * kMargin);
      differences.push({ name: clip.name, step, by: worstDifference(drawn, rendered.subarray(frame.offset), frame) });
    }
  }
  return { differences, pages: engine.pages, normalMaps: engine.normalMaps, variants: engine.variants };
}
