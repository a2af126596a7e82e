// Usage: node adapter.js FOLDER MODE, where FOLDER holds the readers that compile.js generated from spec/*.ksy.
// They make every check. This file only prints what they parsed, so it has only the modes that list events.
'use strict';
const path = require('path');
const KaitaiStream = require('kaitai-struct/KaitaiStream');
const { listFile } = require('./v2/listing.js');

const [folder, mode] = process.argv.slice(2);
const { TharsisProf } = require(path.resolve(folder, 'TharsisProf.js'));
const { TharsisProfFraming } = require(path.resolve(folder, 'TharsisProfFraming.js'));
const { TharsisProf2 } = require(path.resolve(folder, 'TharsisProf2.js'));
const { EventId, ValueType } = TharsisProf;

const DONE = 0, REJECTED = 65, SKIPPED = 77;

const whole = (high, low) => (BigInt(high) << 28n) + BigInt(low);

function kindAndPayload({ id, info, variable }) {
  if (info) return `info\t${Buffer.from(info.string).toString('hex')}`;
  if (!variable) return `${EventId[id].toLowerCase()}\t`;
  const bits = variable.upperBits * 0x10000 + variable.lowerBits;
  if (variable.type === ValueType.INT32) return `int\t${bits | 0}`;
  if (variable.type === ValueType.UINT32) return `uint\t${bits}`;
  return `float\t${bits.toString(16).padStart(8, '0')}`;
}

function listEvents(input) {
  return new TharsisProf(input).events.map(
    (event) => `${whole(event.timeHigh, event.timeLow)}\t${kindAndPayload(event)}\n`);
}

// The generated reader starts each chunk at time 0, so the threads' times are added up here.
function listThreads(input) {
  const times = new Map();
  return new TharsisProfFraming(input).chunks.flatMap(({ threadIndex, body }) => body.events.map((event) => {
    const origin = event.isCheckpoint ? 0n : times.get(threadIndex) ?? 0n;
    times.set(threadIndex, origin + whole(event.ticks.high, event.ticks.low));
    return `${threadIndex}\t${times.get(threadIndex)}\t${kindAndPayload(event)}\n`;
  }));
}

const LISTINGS = new Map([
  ['events', listEvents],
  ['threads', listThreads],
  ['events2', (input) => listFile(TharsisProf2, input)],
]);

function answer(requestMode, bytes) {
  const list = LISTINGS.get(requestMode);
  if (!list) return { status: SKIPPED, output: '' };
  try {
    return { status: DONE, output: list(new KaitaiStream(new Uint8Array(bytes).buffer)).join('') };
  } catch (error) {
    if (!/^(EOF|Validation\w+)Error$/.test(error.name)) throw error;
    return { status: REJECTED, output: '' };
  }
}

async function once() {
  const pieces = [];
  for await (const piece of process.stdin) pieces.push(piece);
  const { status, output } = answer(mode, Buffer.concat(pieces));
  process.stdout.write(output);
  process.exitCode = status;
}

async function serve() {
  let pending = Buffer.alloc(0);
  for await (const piece of process.stdin) {
    pending = Buffer.concat([pending, piece]);
    for (let start; (start = pending.indexOf('\n') + 1) > 0;) {
      const [requestMode, length] = pending.toString('ascii', 0, start - 1).split(' ');
      const end = start + Number(length);
      if (pending.length < end) break;
      const { status, output } = answer(requestMode, pending.subarray(start, end));
      process.stdout.write(`${status} ${output.length} 0\n${output}`);
      pending = pending.subarray(end);
    }
  }
}

(mode === 'serve' ? serve : once)();
