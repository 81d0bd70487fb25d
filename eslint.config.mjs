import { createRequire } from 'node:module';

const require = createRequire(new URL('tests/interop/', import.meta.url));
const globals = require('globals');

export default [
  { ignores: ['build/'] },
  require('@eslint/js').configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ['tests/**', 'bench/**'], languageOptions: { globals: globals.node } },
];
