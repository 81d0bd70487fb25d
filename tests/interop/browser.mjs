// Headless Chromium, which is served this folder and one other. It is `chromium` on the PATH, or what CHROMIUM names.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const here = fileURLToPath(new URL('.', import.meta.url));

const kImports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};

export async function openBrowser(scratch) {
  const server = createServer(({ url }, response) => {
    const { pathname } = new URL(url, 'http://localhost');
    const path = [scratch, here].map((root) => join(root, pathname)).find(existsSync);
    const types = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.png': 'image/png' };
    response.writeHead(path ? 200 : 404, { 'content-type': types[extname(pathname)] ?? 'text/html' });
    response.end(path && readFileSync(path));
  });
  writeFileSync(join(scratch, 'index.html'), '<!doctype html><link rel="icon" href="data:,">' +
    `<script type="importmap">${JSON.stringify({ imports: kImports })}</script><body></body>`);
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const browser = await chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v "${CHROMIUM:-chromium}"'], { encoding: 'utf8' }).trim(),
    args: ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--enable-unsafe-swiftshader'],
  });

  return {
    // Calls a module's `play` on a new page. Gives its result, with the warnings and errors of the page's console.
    async play(module, job) {
      const page = await browser.newPage();
      const complaints = [];
      page.on('console', (message) => {
        const serious = ['warning', 'error'].includes(message.type()) && !/GPU stall/.test(message.text());
        if (serious) complaints.push(message.text());
      });
      await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
      const result = await new Promise((resolve, reject) => {
        page.on('pageerror', reject); // an engine that throws while loading would be waited for without end
        page.evaluate(async ([path, given]) => (await import(path)).play(given), [module, job]).then(resolve, reject);
      });
      await page.close();
      return { ...result, complaints };
    },

    // Gives the page itself. `prepare` runs in it before its own scripts.
    async open(path, prepare) {
      const page = await browser.newPage();
      await page.addInitScript(prepare);
      await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
      return page;
    },

    async close() {
      await browser.close();
      server.close();
    },
  };
}
