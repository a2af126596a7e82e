// The headline: what `tprof frames` finds, in its own sentences, with ways to the frames and names in them.
/* global byId, element, link, count, duration, atLeast, shownCount */
/* exported showFindings */

function showFigures({ findings, worst, frameLists }) {
    const { count: total, cutCount, median, p99, spikeCount, missedCount } = findings;
    const ofWholeFrames = (ns) => (cutCount < total ? duration(ns) : "–");
    const hasBudget = [...frameLists.values()].some(({ budget }) => budget > 0);
    const figures = [
        ["Frames", count(total)],
        ["Median", ofWholeFrames(median)],
        ["99th percentile", ofWholeFrames(p99)],
        [hasBudget ? "Busiest" : "Worst", atLeast(worst[0].busy, worst[0].isCut), worst[0].isSpike],
        ...(hasBudget ? [["Missed", count(missedCount), missedCount > 0]] : []),
        ["Spikes", count(spikeCount), spikeCount > 0],
    ];
    byId("figures").append(
        ...figures.map(([label, text, isBad]) =>
            element("div", {}, element("dt", {}, label), element("dd", { className: isBad ? "spike" : "" }, text)),
        ),
    );
}

// By finding_kind, in frame_words.h.
const FINDING_STYLES = ["", "", "", "", "quiet", "", "quiet"];

function findingItem(capture, view, finding, place) {
    const { text, kind, isDetail, isGrave, name, number, start } = finding;
    function open() {
        view.openFrame(finding, start === undefined ? null : place);
        byId("timeline").focus();
    }
    return element(
        "li",
        { className: isDetail ? "detail" : isGrave ? "warning" : FINDING_STYLES[kind] },
        element("span", {}, text),
        number === undefined ? "" : link(start === undefined ? `Open frame ${count(number)}` : "Open it", open),
        name === undefined ? "" : link("Plot its cost", () => view.go({ name: capture.names[name] })),
    );
}

// At first it shows only so many lines of each kind.
function showSentences(capture, view) {
    const FIRST_OF_A_KIND = 5;
    const { sentences } = capture.findings;
    const items = sentences.map((finding, place) => findingItem(capture, view, finding, place));
    const isLater = (place) => sentences[place - FIRST_OF_A_KIND]?.kind === sentences[place].kind;
    const firstCount = items.filter((_, place) => !isLater(place)).length;
    byId("findings").append(...items);
    view.watch(["findings"], () => {
        const showsAll = shownCount(view, "findings", items.length, firstCount) === items.length;
        items.forEach((item, place) => {
            item.hidden = !showsAll && isLater(place);
        });
    });
}

function showFindings(capture, view) {
    const { choice, isGuess } = capture.findings;
    showFigures(capture);
    showSentences(capture, view);
    byId("frame-choice").textContent = isGuess
        ? `Frames are taken to be ${choice}, which is a guess; --frame chooses others.`
        : `Frames are ${choice}.`;

    const chips = capture.worst.map((frame) =>
        element(
            "button",
            { onclick: () => view.openFrame(frame) },
            `#${count(frame.number)}${capture.frameLists.size > 1 ? ` of thread ${frame.thread}` : ""} `,
            element("span", { className: frame.isSpike ? "spike" : "quiet" }, atLeast(frame.busy, frame.isCut)),
        ),
    );
    byId("worst").append(...chips);
    view.watch(["thread", "frame", "stretch"], () =>
        capture.worst.forEach(({ thread, number }, rank) => {
            chips[rank].ariaCurrent = thread === view.frames.thread && number === view.frame?.number ? "true" : null;
        }),
    );
}
