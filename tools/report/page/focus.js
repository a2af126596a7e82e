// Keeps the reader's place: the focus, what keys do there, and how far everything is scrolled.
/* global byId */
/* exported onKeys, keepingFocus, keepFocusInSight, scrollPlaces, scrollBackTo */

// `actions` are by key, in lower case. Boxes keep the keys that are typed into them.
function onKeys(target, actions) {
    target.addEventListener("keydown", (event) => {
        const action = actions[event.key.toLowerCase()];
        const isTyped = event.target !== target && event.target.matches("input:not([type=checkbox]), select");
        if (action && !isTyped && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            event.stopPropagation();
            action(event);
        }
    });
}

// If the change replaces the button in focus, the one in its place gets the focus, or else the timeline.
function keepingFocus(change) {
    const focused = document.activeElement;
    const buttons = focused.closest("[id]")?.getElementsByTagName("button") ?? [];
    const place = [...buttons].indexOf(focused);
    change();
    if (!focused.isConnected && document.activeElement === document.body) {
        (buttons[place] ?? byId("timeline")).focus({ preventScroll: true });
    }
}

// Firefox may leave the focus under a sticky part, whereas scrollIntoView heeds the scroll margin and padding.
function keepFocusInSight() {
    const reveal = ({ target }) => target.scrollIntoView({ block: "nearest", inline: "nearest" });
    addEventListener("keydown", ({ key }) => key === "Tab" && addEventListener("focusin", reveal, { once: true }));
}

const scrollers = () => [document.documentElement, ...document.querySelectorAll(".scroll, #timeline, #worst")];
const scrollPlaces = () => scrollers().map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
const scrollBackTo = (places) => scrollers().forEach((each, i) => places?.[i] && each.scrollTo(...places[i]));
