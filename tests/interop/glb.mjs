// What the checks of .glb files share.
import { validateBytes } from 'gltf-validator';

// The validator's errors and warnings.
export async function complaintsOf(bytes) {
  const { messages } = (await validateBytes(new Uint8Array(bytes), { maxIssues: 0 })).issues;
  return messages.filter(({ severity }) => severity <= 1).map(({ code, pointer }) => `${code} at ${pointer}`);
}

// Rewrites the JSON of a .glb.
export function spoiled(bytes, spoil) {
  const end = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, end));
  spoil(json);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const file = Buffer.concat([bytes.subarray(0, 20), padded, bytes.subarray(end)]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(padded.length, 12);
  return file;
}
