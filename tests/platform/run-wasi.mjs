// Runs a WASI program that needs only its standard streams.
// It does without node:wasi, which crashes when it collects garbage inside a call (nodejs/node#53087).
import { readFileSync, writeFileSync } from "node:fs";
import { argv, exit } from "node:process";

const kNotSupported = 58;
let unread = readFileSync(0);

/** Calls `move` with each buffer of a list, and stores the sum of the lengths that it gives. */
function transfer(list, count, totalAt, move) {
  const { buffer } = instance.exports.memory;
  const words = new Uint32Array(buffer);
  let total = 0;
  for (let at = list / 4; count-- > 0; at += 2) total += move(Buffer.from(buffer, words[at], words[at + 1]));
  words[totalAt / 4] = total;
  return 0;
}

const calls = {
  fd_read: (_, list, count, totalAt) =>
    transfer(list, count, totalAt, (bytes) => {
      const length = unread.copy(bytes);
      unread = unread.subarray(length);
      return length;
    }),
  fd_write: (file, list, count, totalAt) =>
    transfer(list, count, totalAt, (bytes) => {
      writeFileSync(file, bytes);
      return bytes.length;
    }),
  fd_close: () => 0,
  fd_fdstat_get: () => kNotSupported,
  fd_seek: () => kNotSupported,
  proc_exit: exit,
};

const { instance } = await WebAssembly.instantiate(readFileSync(argv[2]), { wasi_snapshot_preview1: calls });
instance.exports._start();
