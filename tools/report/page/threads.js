// The table of threads, and the boxes that hide them.
/* global byId, element, count, counted, duration, table, shareBar */
/* exported showThreads */

function showThreads(capture, view) {
    const boxes = [];

    function box({ index }) {
        const input = element("input", { type: "checkbox", value: index });
        input.onchange = () => view.go({ hide: input.checked ? [...view.hidden].filter((other) => other !== index) : [...view.hidden, index] });
        boxes.push(input);
        return element("label", {}, input, capture.threadLabel(index));
    }

    const hasWaits = capture.measuresWaits;
    byId("threads").append(table(["Thread", "Active", "Share of capture", "Zones", "Depth", ...hasWaits ? ["Off the CPU"] : []],
        capture.threads.map((thread) => [box(thread), duration(thread.active), shareBar(thread.active, capture.lastTime - capture.firstTime),
            count(thread.zones), count(thread.depth), ...hasWaits ? [duration(thread.wait)] : []])));
    byId("thread-boxes").append(...capture.threads.map(box));
    byId("show-threads").onclick = () => view.go({ hide: null });
    byId("hide-threads").onclick = () => view.go({ hide: capture.threads.map(({ index }) => index) });
    view.watch(["hide"], () => {
        const { hidden } = view;
        boxes.forEach((input) => { input.checked = !hidden.has(Number(input.value)); });
        byId("thread-summary").textContent = hidden.size > 0 ? `${counted(hidden.size, "thread")} hidden` : "Hide threads";
    });
}
