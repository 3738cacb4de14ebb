// QR codes for links: byte mode, error correction L, mask 0, and versions 1 to 9 (ISO/IEC 18004).

import { svg } from "./dom.js";

/** By version: the number of blocks, and each block's bytes of data and of error correction. */
const BLOCKS = [
  [1, 19, 7],
  [1, 34, 10],
  [1, 55, 15],
  [1, 80, 20],
  [1, 108, 26],
  [2, 68, 18],
  [2, 78, 20],
  [2, 97, 24],
  [2, 116, 30],
];
/** With their check bits: level L and mask 0, and the versions from 7. */
const [FORMAT_BITS, VERSION_BITS] = [0x77c4, [0x7c94, 0x85bc, 0x9a99]];
const QUIET_ZONE = 4;

/** @type {(text: string, label: string) => SVGSVGElement | undefined} None for over 230 bytes. */
export function qrCode(text, label) {
  const rows = qrModules(text);
  if (!rows) return undefined;
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1` : "")));
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const path = svg("path", { d: squares.join("") });
  return svg("svg", { class: "qr", viewBox, role: "img", "aria-label": label }, path);
}

/** @type {(text: string) => number[][] | undefined} Rows of modules, 1 for dark. */
export function qrModules(text) {
  const bytes = [...new TextEncoder().encode(text)];
  const version = BLOCKS.findIndex(([count, size]) => count * size >= bytes.length + 2) + 1;
  if (!version) return undefined;
  const rows = functionPatterns(version);
  const [side, words] = [rows.length, codewords(bytes, BLOCKS[version - 1])];
  let bit = 0;
  // Up and down two columns at a time, from the right, passing over the timing pattern's.
  for (let right = side - 1, isUp = true; right > 0; right -= right === 8 ? 3 : 2, isUp = !isUp) {
    for (let step = 0; step < 2 * side; step++) {
      const [x, y] = [right - (step % 2), isUp ? side - 1 - (step >> 1) : step >> 1];
      rows[y][x] ??= ((words[bit >> 3] >> (7 - (bit++ % 8))) ^ (x + y + 1)) & 1;
    }
  }
  return rows;
}

/** @type {(version: number) => number[][]} With holes where the data goes. */
function functionPatterns(version) {
  const side = 17 + 4 * version;
  const rows = Array.from({ length: side }, () => Array(side));
  /** @type {(x: number, y: number, rings: number[]) => void} From the middle outwards. */
  const target = (x, y, rings) => {
    for (const [row, modules] of rows.entries()) {
      for (const column of modules.keys())
        modules[column] ??= rings[Math.max(Math.abs(column - x), Math.abs(row - y))];
    }
  };
  for (const [x, y] of [
    [3, 3],
    [side - 4, 3],
    [3, side - 4],
  ])
    target(x, y, [1, 1, 0, 1, 0]);
  const centres = version > 6 ? [6, (side - 1) / 2, side - 7] : version > 1 ? [side - 7] : [];
  for (const x of centres)
    for (const y of centres) if (rows[y][x] === undefined) target(x, y, [1, 0, 1]);
  for (let at = 8; at < side - 8; at++) rows[6][at] = rows[at][6] = (at + 1) % 2;
  for (let bit = 0; bit < 15; bit++) {
    const y = bit < 6 ? bit : bit < 8 ? bit + 1 : side - 15 + bit;
    const x = bit < 8 ? side - 1 - bit : bit === 8 ? 7 : 14 - bit;
    rows[y][8] = rows[8][x] = (FORMAT_BITS >> bit) & 1;
  }
  rows[side - 8][8] = 1;
  for (let bit = 0; version > 6 && bit < 18; bit++) {
    const [near, far] = [Math.floor(bit / 3), side - 11 + (bit % 3)];
    rows[near][far] = rows[far][near] = (VERSION_BITS[version - 7] >> bit) & 1;
  }
  return rows;
}

/** @type {(bytes: number[], blocks: number[]) => number[]} */
function codewords(bytes, [count, size, checks]) {
  // The mode takes four bits, so the length and the text straddle the bytes.
  const fields = [0b0100, bytes.length, ...bytes];
  const data = fields.map((field, at) => ((field << 4) | (fields[at + 1] >> 4)) & 255);
  for (let pad = 0; data.length < count * size; pad++) data.push(pad % 2 ? 0x11 : 0xec);
  const blocks = Array.from({ length: count }, (_, at) => data.slice(at * size, (at + 1) * size));
  const interleaved = (/** @type {number[][]} */ lists) =>
    lists[0].flatMap((_, at) => lists.map((list) => list[at]));
  return [blocks, blocks.map((block) => reedSolomon(block, checks))].flatMap(interleaved);
}

/** @type {(data: number[], count: number) => number[]} */
function reedSolomon(data, count) {
  let generator = [1];
  for (let root = 1; generator.length <= count; root = multiply(root, 2))
    generator = [...generator, 0].map((term, at) => term ^ multiply(root, generator[at - 1]));
  return data.reduce(
    (rest, byte) => rest.map((_, at) => rest[at + 1] ^ multiply(byte ^ rest[0], generator[at + 1])),
    Array(count).fill(0),
  );
}

/** @type {(a: number, b: number) => number} In GF(256). */
const multiply = (a, b) =>
  b ? (b & 1 ? a : 0) ^ multiply((a << 1) ^ ((a >> 7) * 0x11d), b >> 1) : 0;
