// The table of threads, and the boxes that hide them, there and beneath the timeline.
/* global byId, element, count, counted, duration, table, shareBar */
/* exported showThreads */

function showThreads(capture, view) {
    const FIRST_ROWS = 200;
    const { threads, measuresWaits, firstTime, lastTime } = capture;

    function box({ index }) {
        const input = element("input", { type: "checkbox", value: index });
        input.onchange = () =>
            view.go({
                hide: input.checked ? [...view.hidden].filter((other) => other !== index) : [...view.hidden, index],
            });
        return element("label", {}, input, capture.threadLabel(index));
    }

    function tickBoxes() {
        const { hidden } = view;
        document.querySelectorAll("[type=checkbox]").forEach((input) => {
            input.checked = !hidden.has(Number(input.value));
        });
        byId("thread-summary").textContent =
            hidden.size > 0 ? `${counted(hidden.size, "thread")} hidden` : "Hide threads";
    }

    function draw(shown) {
        byId("threads").replaceChildren(
            table(
                ["Thread", "Active", "Share of capture", "Zones", "Depth", ...(measuresWaits ? ["Off the CPU"] : [])],
                shown.map((thread) => [
                    box(thread),
                    duration(thread.active),
                    shareBar(thread.active, lastTime - firstTime),
                    count(thread.zones),
                    count(thread.depth),
                    ...(measuresWaits ? [duration(thread.wait)] : []),
                ]),
            ),
        );
        byId("thread-boxes").replaceChildren(...shown.map(box));
        Object.assign(byId("more-threads"), {
            hidden: shown.length === threads.length,
            textContent: `Show all ${count(threads.length)}`,
        });
        tickBoxes();
    }

    byId("more-threads").onclick = () => draw(threads);
    byId("show-threads").onclick = () => view.go({ hide: null });
    byId("hide-threads").onclick = () => view.go({ hide: threads.map(({ index }) => index) });
    draw(threads.slice(0, FIRST_ROWS));
    view.watch(["hide"], tickBoxes);
}
