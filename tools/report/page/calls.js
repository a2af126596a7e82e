// Who calls the chosen name and what it calls, as calls.h counts them. Each table adds up to the name's time.
/* global byId, element, count, duration, nameButton, table, shareBar */
/* exported showCalls */

function showCalls(capture, view, { covered, self }) {
    const NO_NAME = 2 ** 32 - 1; // as in names.h
    const { name } = view;
    const quiet = (text) => element("span", { className: "quiet" }, text);
    const notes = { [NO_NAME]: "Top level", [name]: "Itself (in other rows)" };
    const label = (other) => (other in notes ? quiet(notes[other]) : nameButton(capture, view, other));
    const rowsOf = (own, other, share) =>
        capture.edges
            .filter((edge) => edge[own] === name)
            .map((edge) => ({ label: label(edge[other]), calls: count(edge.calls), time: edge[share] }))
            .sort((a, b) => b.time - a.time);
    const restOf = (rows) => rows.reduce((rest, { time }) => rest - time, covered);

    function fill(id, heading, rows) {
        const lacking = restOf(rows) > 0 ? [{ label: quiet("Not in this page"), time: restOf(rows) }] : [];
        const cells = ({ label, calls = "", time }) => [label, calls, duration(time), shareBar(time, covered)];
        byId(id).replaceChildren(table([heading, "Calls", "Time", "Share"], [...rows, ...lacking].map(cells)));
        byId(id).scrollTop = 0;
    }

    const [callers, callees] = [rowsOf("callee", "caller", "ofCallee"), rowsOf("caller", "callee", "ofCaller")];
    fill("callers", "Called by", callers);
    // Where paths were forgotten, a callee may have kept time of the recursive calls within it.
    fill("callees", "It calls", [{ label: quiet("Self time"), time: Math.min(self, restOf(callees)) }, ...callees]);
    byId("calls").hidden = covered === 0 && callers.length === 0;
    byId("calls-rough").hidden = !capture.hasForgottenPaths;
}
