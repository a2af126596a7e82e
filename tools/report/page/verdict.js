// Why the open frame took as long as it did.
/* global byId, element, nameButton, table, count, counted, duration, moment */
/* exported showVerdict */

// By growth_kind, in frame.h.
const GROWTH_WORDS = [
    ({ calls }) => `in ${counted(calls, "call")}, where a typical frame has none`,
    ({ longest }) => `mostly in one call of ${duration(longest)}`,
    ({ calls, typicalCalls }) => `in ${counted(calls, "call")} against ${count(typicalCalls)}`,
    ({ calls }) => (calls === 1 ? "in one slower call" : `in ${count(calls)} slower calls`),
];

const OWN_CODE = "The frame's own code";

function againstTypical(frame) {
    if (frame.isCut) {
        return "It is cut: part of it lies outside what was read. ";
    }
    const ratio = frame.duration / frame.typical;
    const times = ratio < 10 ? ratio.toFixed(2) : count(Math.round(ratio));
    const comparison = `${times} times the typical ${duration(frame.typical)} of the frames around it. `;
    return frame.typical > 0 ? `${frame.isSpike ? "A spike:" : "It took"} ${comparison}` : "";
}

function blame(capture, frame, culprit) {
    if (frame.isUnexplained) {
        return ["Too many frames overlap for each to be explained."];
    }
    if (culprit === undefined) {
        return ["No zone took notably longer than is typical."];
    }
    const how = culprit.name === undefined ? "" : `, ${GROWTH_WORDS[culprit.kind](culprit)}`;
    const name = element("b", {}, capture.names[culprit.name] ?? OWN_CODE);
    return [name, ` took ${duration(culprit.growth)} more than is typical${how}.`];
}

function verdict(capture, frame, [culprit]) {
    const wait = frame.wait > 0 ? `The thread was not running for ${duration(frame.wait)}. ` : "";
    return [
        `${capture.threadLabel(frame.thread)}, from ${moment(frame.start, frame.duration / 100)}. `,
        againstTypical(frame),
        ...(frame.isNotRunning ? [element("b", {}, wait)] : [wait, ...blame(capture, frame, culprit)]),
        frame.isRough ? " These figures are estimates." : "",
    ];
}

function growthTable(capture, view, grown) {
    return table(
        ["What grew, on all threads", "Growth", "Self time", "Typical time", "Calls", "Typical calls"],
        grown.map((zone) => [
            zone.name === undefined ? OWN_CODE : nameButton(capture, view, zone.name),
            `+${duration(zone.growth)}`,
            duration(zone.self),
            duration(zone.typicalSelf),
            count(zone.calls),
            count(zone.typicalCalls),
        ]),
    );
}

function showVerdict(capture, view) {
    view.watch(["thread", "frame"], () => {
        const { frame, frames } = view;
        const grown = frame ? frames.grownIn(frame) : [];
        byId("verdict").replaceChildren(...(frame ? verdict(capture, frame, grown) : []));
        byId("grown").replaceChildren(...(grown.length > 0 ? [growthTable(capture, view, grown)] : []));
    });
}
