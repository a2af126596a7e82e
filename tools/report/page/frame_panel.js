// The open frame's title, what the page lacks of it, and the ways to another.
/* global byId, element, link, count, atLeast, onKeys */
/* exported showFramePanel */

function frameTitle({ frames, frame, stretch, frameNumber: number }) {
    if (stretch) {
        return `${atLeast(stretch.end - stretch.start, false)} outside the frames`;
    }
    if (frame) {
        return `Frame ${count(number)} took ${atLeast(frame.duration, frame.isCut)}`;
    }
    const exists = number >= 1 && number <= frames.total;
    return exists ? `Frame ${count(number)} is not in this page` : `There is no frame ${count(number)}`;
}

// Says so if Previous or Next passes over frames.
function skipping({ frames, frame }) {
    return Object.entries({ Previous: -1, Next: 1 }).flatMap(([button, step]) => {
        const other = frame && frames.at(frame.place + step);
        return other && other.number !== frame.number + step
            ? [`Frame ${count(frame.number + step)} is not in this page: ${button} opens ${count(other.number)}. `]
            : [];
    });
}

// Says what the page lacks of this frame, and offers the nearest frames that it has in detail.
function lacking(capture, view) {
    const { frames, frame, frameNumber: number } = view;
    if (view.stretch) {
        return [];
    }
    if (number < 1 || number > frames.total) {
        return [`The frames run from 1 to ${count(frames.total)}.`];
    }
    const isHeld = (place) =>
        capture.windows.some(({ start, end }) => start <= frames.start[place] && end >= frames.end[place]);
    if (frame && (capture.shortest === 0 || isHeld(frame.place))) {
        return [];
    }
    const nearest = [-1, 1]
        .map((step) => {
            let place = frames.placeOf(number + Math.max(0, step)) + Math.min(0, step);
            while (place in frames.number && capture.shortest > 0 && !isHeld(place)) {
                place += step;
            }
            return frames.at(place);
        })
        .filter(Boolean)
        .flatMap((other) => [link(`Open frame ${count(other.number)}`, () => view.openFrame(other)), " "]);
    const [start, end] = view.frameTime.map((ns) => `${BigInt(capture.originSeconds) * 10n ** 9n + BigInt(ns)}ns`);
    return [
        "The capture is too large for one page, which has only the longest calls here. For all, make a report with ",
        element("code", {}, `--start=${start} --end=${end}`),
        nearest.length > 0 ? ". The nearest in detail: " : ". ",
        ...nearest,
    ];
}

// Returns what the keys that change the frame do.
function showFramePanel(capture, view) {
    const box = byId("frame-number");
    const placeBeside = (step) =>
        view.frames.placeOf(view.frameNumber + (view.stretch ? 1 : Math.max(0, step))) + Math.min(0, step);
    const beside = (step) => view.frames.at(placeBeside(step));
    const open = (frame) => frame && view.openFrame(frame);

    function spikeBeside(step) {
        const { frames } = view;
        let place = placeBeside(step);
        while (place in frames.number && !frames.is(place, "isSpike")) {
            place += step;
        }
        return frames.at(place);
    }

    function leaveBox() {
        box.value = view.frameNumber;
        byId("timeline").focus();
    }

    const keys = {
        p: () => open(beside(-1)),
        n: () => open(beside(1)),
        s: (event) => open(spikeBeside(event.shiftKey ? -1 : 1)),
        w: () => open(capture.worst[0]),
    };
    byId("previous").onclick = keys.p;
    byId("next").onclick = keys.n;
    byId("to-spike").onclick = keys.s;
    byId("to-worst").onclick = keys.w;
    box.onfocus = () => box.select();
    onKeys(box, {
        escape: leaveBox,
        enter() {
            if (box.reportValidity()) {
                open({ thread: view.frames.thread, number: Number(box.value.replace(/\D/g, "")) });
                leaveBox();
            }
        },
    });

    view.watch(["thread", "frame", "stretch"], () => {
        byId("frame-title").textContent = frameTitle(view);
        box.value = view.frameNumber;
        // A button that is truly disabled would drop the focus.
        byId("previous").ariaDisabled = !beside(-1);
        byId("next").ariaDisabled = !beside(1);
        byId("to-spike").ariaDisabled = !spikeBeside(1);
        byId("frame-lacks").replaceChildren(...lacking(capture, view), ...skipping(view));
    });
    return keys;
}
