// The table of threads, and the boxes that hide them, there and beneath the timeline.
/* global byId, element, count, counted, duration, table, shareBar, shownCount */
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

    function draw() {
        const shown = threads.slice(0, shownCount(view, "threads", threads.length, FIRST_ROWS));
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
        tickBoxes();
    }

    byId("thread-summary").onclick = (event) => {
        event.preventDefault();
        view.go({ boxes: byId("thread-choice").open ? null : 1 });
    };
    byId("show-threads").onclick = () => view.go({ hide: null });
    byId("hide-threads").onclick = () => view.go({ hide: threads.map(({ index }) => index) });
    view.watch(["threads"], draw);
    view.watch(["boxes"], () => byId("thread-choice").toggleAttribute("open", view.numbers("boxes").length > 0));
    view.watch(["hide"], tickBoxes);
}
