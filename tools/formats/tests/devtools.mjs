// Usage: node devtools.mjs FILE
// Loads a trace into Chrome DevTools' trace engine, and prints as JSON the trees that it builds.
import { readFileSync } from "node:fs";

import { polyfillDOMRect } from "@paulirish/trace_engine/analyze-trace.mjs";
import * as Trace from "@paulirish/trace_engine";

polyfillDOMRect();
const model = Trace.TraceModel.Model.createWithAllHandlers();
await model.parse(JSON.parse(readFileSync(process.argv[2], "utf8")).traceEvents);

function entries(node) {
    const { name, ts, dur, ph } = node.entry;
    return [{ name, ts, dur, ph, level: node.depth + 1 }, ...node.children.flatMap(entries)];
}

const threads = Trace.Handlers.Threads.threadsInTrace(model.parsedTrace().data);
console.log(
    JSON.stringify(threads.map(({ tid, name, tree }) => ({ tid, name, entries: [...tree.roots].flatMap(entries) }))),
);
