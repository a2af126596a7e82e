// Usage: node perfetto.mjs ENGINE_BUNDLE TRACE QUERY...
// Loads a trace into Perfetto's trace processor, and prints as JSON what each query selects, which is one JSON text.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInThisContext } from "node:vm";

const [bundle, trace, ...queries] = process.argv.slice(2);

// The numbers of trace_processor.proto.
const APPEND = 1, FINALIZE = 2, QUERY = 3;
const MESSAGE = 1, METHOD = 2, TRACE_DATA = 101, QUERY_ARGUMENTS = 103, QUERY_RESULT = 203;
const SQL = 1, ERROR = 2, BATCH = 3, STRING_CELLS = 5;

const varint = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...varint(number >> 7)]);
const field = (number, bytes) => Buffer.concat([Buffer.from([...varint(8 * number + 2), ...varint(bytes.length)]), bytes]);

// The fields of that number. The replies hold only varints and fields with a length.
function fields(bytes, wanted) {
    let at = 0;
    const next = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * next());
    const found = [];
    while (at < bytes.length) {
        const tag = next(), number = next();
        if (tag === 8 * wanted + 2) found.push(bytes.subarray(at, at + number));
        if (tag % 8 === 2) at += number;
    }
    return found;
}

// The bundle is written for a web worker, which loads its WebAssembly and then serves a port.
const worker = { location: { href: "" } };
class XMLHttpRequest {
    response = readFileSync(join(dirname(bundle), "trace_processor.wasm"));
    open() {}
    send() {}
}
Object.assign(globalThis, { self: worker, importScripts() {}, XMLHttpRequest });
console.warn = () => {}; // its progress
runInThisContext(readFileSync(bundle, "utf8"));
await new Promise(setImmediate);

const replies = [];
const port = { postMessage: (bytes) => replies.push(Buffer.from(bytes)) };
worker.onmessage({ data: port });

function call(method, ...rest) {
    port.onmessage({ data: field(MESSAGE, Buffer.concat([Buffer.from([8 * METHOD, method]), ...rest])) });
    return fields(Buffer.concat(replies.splice(0)), MESSAGE);
}

function select(sql) {
    const [result] = fields(call(QUERY, field(QUERY_ARGUMENTS, field(SQL, Buffer.from(sql))))[0], QUERY_RESULT);
    for (const error of fields(result, ERROR)) throw new Error(error.toString());
    return JSON.parse(fields(fields(result, BATCH)[0], STRING_CELLS)[0].subarray(0, -1).toString());
}

call(APPEND, field(TRACE_DATA, readFileSync(trace)));
call(FINALIZE);
console.log(JSON.stringify(queries.map(select)));
