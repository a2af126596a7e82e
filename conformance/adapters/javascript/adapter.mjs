// An example adapter for Node.js 18 or later: a reader and a writer that follow spec/tharsis-prof.md,
// behind spec/annex.md. It skips the optional modes `threads` and `seek`.
//
//     tprof conform --serve -- node conformance/adapters/javascript/adapter.mjs
//
// To test your own codec, keep the part from "The adapter" down and call your code from the modes.

import { buffer } from "node:stream/consumers";

const [CHECKPOINT, INFO, VARIABLE] = [0, 3, 4];
const EVENT_KINDS = ["checkpoint", "zone_start", "zone_end", "info"]; // by event ID
const VALUE_TYPES = ["int", "uint", "float"]; // by type byte, less 1

// Times are BigInts: a Number holds only 53 bits, and its shifts only 32 (TIME-2).
const MAX_GAP = 2n ** 49n - 1n;
const MAX_TIME = 2n ** 56n - 1n;

/** Invalid input or a refused request. The message is the line for standard error. */
class Rejection extends Error {}

function reverseBytes(bits) {
  return ((bits << 24) | ((bits & 0xff00) << 8) | ((bits >>> 8) & 0xff00) | (bits >>> 24)) >>> 0;
}

// Reading (sections 2 and 3)

/** Yields each event as the fields of its line in an events listing: { time, kind, payload }. */
function* readEvents(data) {
  const lastNonZero = data.findLastIndex((byte) => byte !== 0);
  let offset = 0;
  let eventOffset = 0;
  let time = 0n;

  function check(condition, errorClass) {
    if (!condition) throw new Rejection(`tprof-error: ${errorClass} ${eventOffset}`);
  }

  function byte() {
    check(offset < data.length, "truncated");
    return data[offset++];
  }

  function groups(count) {
    let number = 0n;
    for (let index = 0; index < count; index++) {
      const group = byte();
      check(group >= 0x80, "unmarked-group");
      number |= BigInt(group & 0x7f) << BigInt(7 * index);
    }
    return number;
  }

  function string() {
    const length = byte();
    offset += length;
    check(offset <= data.length, "truncated");
    return data.toString("hex", offset - length, offset);
  }

  function variable() {
    const kind = VALUE_TYPES[byte() - 1];
    check(kind !== undefined, "unknown-type");
    const number = groups(5);
    check(number < 2n ** 32n, "spare-bits");
    const bits = reverseBytes(Number(number));
    // A float stays as bits, since a Number may not keep a NaN's payload (VAL-5).
    if (kind === "float") return { time, kind, payload: bits.toString(16).padStart(8, "0") };
    return { time, kind, payload: String(kind === "int" ? bits | 0 : bits) };
  }

  // The steps of section 3.1.
  while (offset < data.length) {
    eventOffset = offset;
    check(offset <= lastNonZero, "zero-tail");
    const idByte = byte();
    const [count, id] = [idByte >> 5, idByte & 0x1f];
    check(id <= VARIABLE, "reserved-id");
    if (id === CHECKPOINT) {
      check(count === 0, "checkpoint-count");
      const checkpoint = groups(8);
      check(checkpoint >= time, "time-backward");
      time = checkpoint;
    } else {
      time += groups(count);
      check(time <= MAX_TIME, "time-overflow");
    }
    yield id === VARIABLE ? variable() : { time, kind: EVENT_KINDS[id], payload: id === INFO ? string() : "" };
  }
}

// Writing (section 5)

function refuseIf(condition, reason) {
  if (condition) throw new Rejection(`refused: ${reason}`);
}

/** The fewest groups that hold the number, but no fewer than `minimum`. */
function toGroups(number, minimum) {
  const groups = [];
  for (; number > 0n || groups.length < minimum; number >>= 7n) groups.push(0x80 | Number(number & 0x7fn));
  return groups;
}

function encode({ time, kind, payload }, previousTime) {
  refuseIf(time < previousTime || time > MAX_TIME, "the time is out of order or too large");
  if (kind === "checkpoint") return [CHECKPOINT, ...toGroups(time, 8)];
  refuseIf(time - previousTime > MAX_GAP, "the gap is too large");
  const gap = toGroups(time - previousTime, 0);
  const id = VALUE_TYPES.includes(kind) ? VARIABLE : EVENT_KINDS.indexOf(kind);
  const head = [(gap.length << 5) | id, ...gap];
  if (id === INFO) {
    const name = Buffer.from(payload, "hex");
    refuseIf(name.length < 1 || name.length > 255 || name.includes(0), "the name is empty, too long or holds 00");
    return [...head, name.length, ...name];
  }
  if (id === VARIABLE) {
    const bits = parseInt(payload, kind === "float" ? 16 : 10);
    return [...head, VALUE_TYPES.indexOf(kind) + 1, ...toGroups(BigInt(reverseBytes(bits)), 5)];
  }
  return head;
}

// The adapter: each mode turns its input into pieces of output, a character for each byte (annex, part B)

const line = (...fields) => `${fields.join("\t")}\n`;

/** NAME-2, given that `previous` is a ZoneStart or a Variable. */
const names = (event, previous) => event.kind === "info" && event.time === previous.time;

const MODES = {
  *events(data) {
    for (const { time, kind, payload } of readEvents(data)) yield line(time, kind, payload);
  },

  *zones(data) {
    const stack = [];
    let started = 0;
    let previous = {};
    function close(time) {
      const { id, start, name } = stack.pop();
      return line(id, stack.at(-1)?.id ?? 0, stack.length + 1, start, time - start, name);
    }
    for (const event of readEvents(data)) {
      if (event.kind === "zone_start") stack.push({ id: ++started, start: event.time, name: "" });
      else if (event.kind === "zone_end" && stack.length > 0) yield close(event.time);
      else if (previous.kind === "zone_start" && names(event, previous)) stack.at(-1).name = event.payload;
      previous = event;
    }
    while (stack.length > 0) yield close(previous.time);
  },

  *vars(data) {
    let previous = {};
    for (const event of readEvents(data)) {
      if (VALUE_TYPES.includes(previous.kind) && names(event, previous)) {
        yield line(event.time, event.payload, previous.kind, previous.payload);
      }
      previous = event;
    }
  },

  *write(listing) {
    let previousTime = 0n;
    let depth = 0;
    for (const text of listing.toString().split("\n").slice(0, -1)) {
      const [time, kind, payload] = text.split("\t");
      if (kind === "zone_start") depth++;
      if (kind === "zone_end") depth--;
      refuseIf(depth < 0, "no zone is open");
      yield String.fromCharCode(...encode({ time: BigInt(time), kind, payload }, previousTime));
      previousTime = BigInt(time);
    }
  },
};

function run(mode, input) {
  if (!Object.hasOwn(MODES, mode)) return { status: 77, output: "", errors: "" };
  let output = "";
  try {
    for (const piece of MODES[mode](input)) output += piece;
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return { status: 65, output, errors: `${error.message}\n` };
  }
  return { status: 0, output, errors: "" };
}

/** Yields [mode, input] for each request of the persistent protocol, however the stream is cut into pieces. */
async function* requests(stream) {
  let pieces = [];
  let missing = 0; // Joining the pieces only once a request is whole keeps large inputs linear.
  for await (const piece of stream) {
    pieces.push(piece);
    missing -= piece.length;
    if (missing > 0) continue;
    let pending = Buffer.concat(pieces);
    for (let start; (start = pending.indexOf("\n") + 1) > 0; ) {
      const [mode, length] = pending.toString("latin1", 0, start - 1).split(" ");
      const end = start + Number(length);
      missing = end - pending.length;
      if (missing > 0) break;
      yield [mode, pending.subarray(start, end)];
      pending = pending.subarray(end);
    }
    pieces = [pending];
  }
}

if (process.argv.length !== 3) {
  console.error(`usage: adapter.mjs ${Object.keys(MODES).join("|")}|serve`);
  process.exitCode = 1;
} else if (process.argv[2] === "serve") {
  for await (const [mode, input] of requests(process.stdin)) {
    const { status, output, errors } = run(mode, input);
    process.stdout.write(`${status} ${output.length} ${errors.length}\n${output}${errors}`, "latin1");
  }
} else {
  const { status, output, errors } = run(process.argv[2], await buffer(process.stdin));
  process.stdout.write(output, "latin1");
  process.stderr.write(errors);
  process.exitCode = status; // process.exit() could drop output that is still on its way to a pipe.
}
