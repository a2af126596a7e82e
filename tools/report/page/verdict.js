// Why the open frame took as long as it did.
/* global byId, element, link, nameButton, table, count, duration, moment */
/* exported showVerdict */

const signed = (ns) => `${ns < 0 ? "−" : "+"}${duration(Math.abs(ns))}`;

function againstTypical({ busy, typical, hasSlack, isCut, isUnfinished, isSpike, isMissed }, { budget }) {
    if (isCut) {
        return isUnfinished ? "It is unfinished: the thread stops inside it. " : "Part of it lies outside the range. ";
    }
    const times = busy < 10 * typical ? (busy / typical).toFixed(2) : count(Math.round(busy / typical));
    const opening = isMissed ? `It missed the budget of ${duration(budget)}. ` : isSpike ? "A spike. " : "";
    const length = hasSlack ? `It was busy for ${duration(busy)},` : "It took";
    return opening + (typical > 0 ? `${length} ${times} times the median around it, ${duration(typical)}. ` : "");
}

function verdict(capture, frames, frame) {
    const { culprit, meanwhile } = frames.verdictOf(frame);
    const label = frame.isSpike || frame.busy > 1.5 * frame.typical ? "Culprit" : "Grew most";
    return [
        `${capture.threadLabel(frame.thread)}, from ${moment(frame.start, frame.duration / 100)}. `,
        againstTypical(frame, frames),
        frame.isExplained ? "" : "Too many frames overlap for each to be explained.",
        culprit ? element("b", {}, `${label}: ${culprit}.`) : "",
        meanwhile ? ` Meanwhile ${meanwhile}.` : "",
    ];
}

// Its rows add up to the last.
function growthTable(capture, view, frame) {
    const { against, lost, names } = view.frames.growthIn(frame);
    const open = () => view.openFrame({ thread: frame.thread, number: against });
    const heading = against > 0 ? ["Against ", link(`frame ${count(against)}`, open), ", a typical one"] : ["In all"];
    const rest = names.reduce((left, { growth }) => left - growth, lost);
    const sum = (label, ns) => [element("span", { className: "quiet" }, label), signed(ns), "", "", "", ""];
    const rows = names.map(({ name, growth, total, typicalTotal, calls, typicalCalls }) => [
        name < 0 ? "The frame's own code" : nameButton(capture, view, name),
        ...[signed(growth), duration(total), duration(typicalTotal), count(calls), count(typicalCalls)],
    ]);
    return table(
        [element("span", {}, ...heading), "Growth", "Time", "Typical time", "Calls", "Typical calls"],
        [...rows, ...(rest !== 0 ? [sum("All others", rest)] : []), sum("Busy time", lost)],
    );
}

function showVerdict(capture, view) {
    view.watch(["thread", "frame", "stretch"], () => {
        const { frame, frames, stretch } = view;
        byId("verdict").replaceChildren(...(frame ? verdict(capture, frames, frame) : [stretch?.text ?? ""]));
        byId("grown").replaceChildren(...(frame?.isExplained ? [growthTable(capture, view, frame)] : []));
    });
}
