// The listing of a version 2 file, from what the reader generated from tharsis_prof_2.ksy parsed.
'use strict';

const MAX_RESTATED = 1024;

const whole = ({ high, middle, low }) => (BigInt(high) << 56n) + (BigInt(middle) << 28n) + BigInt(low);
const hex = (text) => Buffer.from(text.bytes).toString('hex');

function listFile(Reader, input) {
  const { Kind, EventId, ValueType } = Reader;
  const rows = [], sites = [], floors = new Map();
  const nameFields = ({ site, text }) => (text ? [hex(text), '', 0] : sites[site.value.low - 1]);

  function valueFields({ name, type, amount }) {
    const bits = whole(amount.value);
    const [kind, shown] = {
      [ValueType.INT64]: ['int', BigInt.asIntN(64, bits)],
      [ValueType.UINT64]: ['uint', bits],
      [ValueType.BINARY32]: ['float', bits.toString(16).padStart(8, '0')],
      [ValueType.BINARY64]: ['double', bits.toString(16).padStart(16, '0')],
    }[type];
    return [kind, ...nameFields(name), shown];
  }

  function eventFields(event, thread) {
    const { id, depth, site, name, reason, amount } = event;
    if (site) return ['zone_start', ...sites[site.low - 1]];
    if (id === EventId.VALUE) return valueFields(event);
    if (id === EventId.ZONE_END && depth === floors.get(thread) && depth > MAX_RESTATED) {
      floors.set(thread, depth - 1);
      return ['heartbeat'];
    }
    const numbers = [reason, amount].filter(Boolean).map(({ value }) => whole(value));
    return [EventId[id].toLowerCase(), ...(name ? nameFields(name) : []), ...numbers];
  }

  function listEvents({ thread, depth, time, zones, threadName, entries }) {
    if (!floors.has(thread)) {
      floors.set(thread, depth);
      for (const { start, name } of zones) rows.push([thread, whole(start.value), 'zone_start', ...nameFields(name)]);
      const isNamed = threadName.text?.bytes.length !== 0;
      if (isNamed) rows.push([thread, whole(time), 'thread_name', ...nameFields(threadName)]);
    }
    for (const event of entries) rows.push([thread, whole(event.time), ...eventFields(event, thread)]);
  }

  for (const chunk of new Reader(input).chunks) {
    void chunk.checksumCheck; // Reading it makes the check.
    const { kind, body } = chunk;
    if (kind === Kind.HEAD) {
      const numbers = [body.wallClock, body.monotonicClock, body.processId, body.zoneCost];
      rows.push(['header', hex(body.processName), ...numbers.map(({ value }) => whole(value))]);
    } else if (kind === Kind.SITE) {
      for (const { name, file, line } of body.entries) sites.push([hex(name), hex(file), whole(line.value)]);
    } else if (kind === Kind.EVTS) {
      listEvents(body);
    } else if (kind === Kind.DONE) {
      rows.push(['end']);
    }
  }
  return rows.map((row) => `${row.join('\t')}\n`);
}

module.exports = { listFile };
