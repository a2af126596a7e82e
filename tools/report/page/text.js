// Numbers and times as text.
"use strict";
/* exported count, counted, percent, duration, atLeast, moment, ticks */

const wholeNumbers = new Intl.NumberFormat("en-US");
const count = (number) => wholeNumbers.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole > 0 ? (100 * part) / whole : 0).toFixed(1)}%`;

const unitOf = (ns) =>
    [
        [1e9, "s"],
        [1e6, "ms"],
        [1e3, "µs"],
    ].find(([least]) => Math.abs(ns) >= least) ?? [1, "ns"];

function duration(ns) {
    const [size, unit] = unitOf(ns);
    return `${size === 1 ? Math.round(ns) : (Math.round(ns / (size / 100)) / 100).toFixed(2)} ${unit}`;
}

// A cut call or frame lasted longer than the part of it that the capture has.
const atLeast = (ns, isCut) => `${isCut ? "at least " : ""}${duration(ns)}`;

// A point in time, with the digits that tell it from one that is `step` away, in the unit that suits `greatest`.
function moment(ns, step, greatest = ns) {
    const [size, unit] = unitOf(greatest);
    const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(1, step)) - 1e-9));
    return `${(ns / size).toFixed(digits)} ${unit}`;
}

// Round whole numbers between two bounds, at most about `most` of them, each with its text as a time.
function ticks(low, high, most) {
    const rough = Math.max(1, (high - low) / Math.max(1, most));
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    const first = Math.ceil(low / step);
    const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
    return values.map((value) => [value, moment(value, step, values.at(-1))]);
}
