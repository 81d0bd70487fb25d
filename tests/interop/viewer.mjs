// Runs in the browser. three.js loads and plays .glb files, and what it draws is held to Leaven's own pixels.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// It draws at twice the size, since multisampling takes a triangle's values from beyond its edges.
const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
const gl = renderer.getContext();

// Each shows one side of a material without lighting, as the output of that name does in meshes.mjs.
const kLooks = {
  color: ({ color, map, vertexColors }) => new THREE.MeshBasicMaterial({ color, map, vertexColors }),
  normal: ({ normalMap, normalScale }) => new THREE.MeshNormalMaterial({ normalMap, normalScale }),
  orm: ({ roughness, metalness, roughnessMap }) =>
    new THREE.MeshBasicMaterial({ color: new THREE.Color(1, roughness, metalness), map: roughnessMap }),
  emission: ({ emissive, emissiveMap }) => new THREE.MeshBasicMaterial({ color: emissive, map: emissiveMap }),
};

function cameraOf({ at, span, pitch, yaw }, aspect) {
  const camera = new THREE.OrthographicCamera(-span / 2, span / 2, span / 2 / aspect, -span / 2 / aspect, -span, span);
  camera.position.set(...at);
  camera.rotation.set(-pitch, yaw, 0, 'YXZ');
  return camera;
}

class Stage {
  constructor(gltf) {
    this.scene = new THREE.Scene().add(gltf.scene, new THREE.HemisphereLight(0xffffff, 0x404050, 1.5));
    this.scene.add(new THREE.DirectionalLight(0xffffff, 2).translateX(-0.5).translateZ(0.6));
    this.clips = gltf.animations;
    this.mixer = new THREE.AnimationMixer(gltf.scene);
    this.meshes = gltf.scene.getObjectsByProperty('isMesh', true);
    this.materials = { lit: this.meshes.map(({ material }) => material) };
    for (const [look, make] of Object.entries(kLooks)) {
      this.materials[look] = this.materials.lit.map((own) => Object.assign(make(own), { side: own.side }));
    }
  }

  seek({ animation, frame }) {
    this.mixer.stopAllAction();
    if (!animation) return;
    const clip = THREE.AnimationClip.findByName(this.clips, animation);
    Object.assign(this.mixer.clipAction(clip), { loop: THREE.LoopOnce, clampWhenFinished: true }).play();
    this.mixer.update(Math.fround(frame / clip.userData.rate));
  }

  sizes() {
    return this.meshes.map((mesh) => mesh.getWorldScale(new THREE.Vector3()).y);
  }

  draw(look, view, width, height) {
    for (const [i, mesh] of this.meshes.entries()) mesh.material = this.materials[look][i];
    renderer.outputColorSpace = look === 'orm' ? THREE.LinearSRGBColorSpace : THREE.SRGBColorSpace;
    const { drawingBufferWidth: across, drawingBufferHeight: down } = gl;
    if (across !== 2 * width || down !== 2 * height) renderer.setSize(2 * width, 2 * height);
    renderer.render(this.scene, cameraOf(view, width / height));
  }
}

// Premultiplied, with the top row first.
function drawnPixels(width, height) {
  const samples = new Uint8Array(16 * width * height);
  gl.readPixels(0, 0, 2 * width, 2 * height, gl.RGBA, gl.UNSIGNED_BYTE, samples);
  const row = 8 * width;
  return new Uint8Array(4 * width * height).map((_, i) => {
    const at = 2 * row * (height - 1 - Math.floor(i / 4 / width)) + 8 * ((i >> 2) % width) + (i % 4);
    return (samples[at] + samples[at + 4] + samples[at + row] + samples[at + row + 4] + 2) / 4;
  });
}

// Leaven makes a pixel's mean normal of length 1 again.
function normalized(pixels) {
  for (let i = 0; i < pixels.length; i += 4) {
    const half = pixels[i + 3] / 2;
    const normal = new THREE.Vector3().fromArray(pixels, i).subScalar(half);
    normal.setLength(half).addScalar(half).round().toArray(pixels, i);
  }
  return pixels;
}

// The two filter differently, so a pixel need only lie within the range of the nine round it in the other.
function strays(picture, other, width, channels) {
  const kSlack = 16;
  const found = new Set();
  for (let i = 4 * width + 4; i < picture.length - 4 * width - 4; ++i) {
    if (Math.abs(picture[i] - other[i]) <= kSlack || !channels.includes(i % 4)) continue;
    const near = [-width, 0, width].flatMap((row) => [-1, 0, 1].map((column) => other[i + 4 * (row + column)]));
    if (picture[i] < Math.min(...near) - kSlack || picture[i] > Math.max(...near) + kSlack) found.add(i >> 2);
  }
  return [...found];
}

// glTF cannot fade a part, so a picture with one is held only to its outline.
function compare(drawn, rendered, width, fading) {
  const expected = rendered.map((value, i) => (i % 4 === 3 ? value : Math.round((value * rendered[i | 3]) / 255)));
  const outline = expected.map((value) => (value > 0 ? 255 : 0));
  const faults = new Set(fading
    ? strays(drawn, outline, width, [3]).filter((pixel) => outline[4 * pixel + 3] === 0)
    : [...strays(drawn, expected, width, [0, 1, 2, 3]), ...strays(expected, drawn, width, [0, 1, 2, 3])]);
  const covered = expected.filter((value, i) => i % 4 === 3 && value > 0).length;
  return { drawn, expected, width, faults, wrong: faults.size / Math.max(covered, 100) };
}

function pngOf(width, height, paint) {
  const sheet = Object.assign(document.createElement('canvas'), { width, height });
  paint(sheet.getContext('2d'));
  return sheet.toDataURL().split(',')[1];
}

// three.js's picture, then Leaven's, then the wrong pixels.
function evidenceOf({ drawn, expected, width, faults }) {
  const height = drawn.length / 4 / width;
  return pngOf(3 * width, height, (pen) => {
    for (const [i, pixels] of [drawn, expected, drawn.map((_, at) => (faults.has(at >> 2) ? 255 : 0))].entries()) {
      const opaque = Uint8ClampedArray.from(pixels, (value, at) => (at % 4 === 3 ? 255 : value));
      pen.putImageData(new ImageData(opaque, width), i * width, 0);
    }
  });
}

// A lit frame in each cell, and a row for each animation.
function screenshotOf(stage, pictures) {
  const kCell = 256;
  const frames = pictures.filter(({ look }) => look === 'color');
  const rows = [...new Set(frames.map(({ animation }) => animation))];
  return pngOf(kCell * (Math.max(...frames.map(({ frame }) => frame ?? 0)) + 1), kCell * rows.length, (pen) => {
    Object.assign(pen, { fillStyle: '#c8ccd0' }).fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    for (const picture of frames) {
      stage.seek(picture);
      stage.draw('lit', picture.view, kCell, kCell);
      const [column, row] = [picture.frame ?? 0, rows.indexOf(picture.animation)];
      pen.drawImage(renderer.domElement, kCell * column, kCell * row, kCell, kCell);
    }
  });
}

async function check({ file, pictures, fades }, wantsScreenshots) {
  const stage = new Stage(await new GLTFLoader().loadAsync(file));
  const results = [];
  let worst;
  for (const picture of pictures) {
    const { animation, frame, look, view, width, height } = picture;
    stage.seek({ animation, frame: 0 });
    const sizes = stage.sizes();
    stage.seek(picture);
    const fading = fades && stage.sizes().some((size, i) => size < 0.999 * sizes[i]);
    stage.draw(look, view, width, height);
    const rendered = new Uint8Array(await (await fetch(picture.file)).arrayBuffer());
    const drawn = drawnPixels(width, height);
    const found = compare(look === 'normal' ? normalized(drawn) : drawn, rendered, width, fading);
    if (!(found.wrong <= worst?.wrong)) worst = found;
    results.push({ animation, frame, look, fading, wrong: found.wrong });
  }
  const screenshots = wantsScreenshots ? { lit: screenshotOf(stage, pictures), worst: evidenceOf(worst) } : {};
  return { results, screenshots };
}

export async function play({ models, screenshots }) {
  const shown = [];
  for (const model of models) shown.push(await check(model, screenshots));
  return { shown };
}
