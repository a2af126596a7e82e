// The frames that frame_list.c packed, with the explanation that it gave each.
/* global firstWhere */
/* exported FrameList */

// One thread's frames in the order they ended: all `total` of them, or some if the capture was too large.
// A place is an index here.
class FrameList {
    static #NOTES = {
        isCut: 3,
        isUnfinished: 2,
        isSpike: 4,
        isMissed: 8,
        hasSlack: 16,
        hasVerdict: 32,
        isExplained: 64,
    };
    static #GROWN = 128;
    #growth;
    #verdicts;
    #unit;

    constructor([thread, total, count, budget], { frameTimes, frameNotes, frameGrowth, frameVerdicts }, unit) {
        Object.assign(this, { thread, total, count, budget, inOrder: new Uint32Array(count).map((_, place) => place) });
        for (const key of ["number", "notes", "growthAt", "verdictAt"]) {
            this[key] = new Uint32Array(count);
        }
        for (const key of ["start", "end", "duration", "busy", "typical"]) {
            this[key] = new Float64Array(count);
        }
        [this.#growth, this.#verdicts, this.#unit] = [frameGrowth, frameVerdicts, unit];
        for (let [place, number, end, typical] = [0, 0, 0, 0]; place < count; place++) {
            this.start[place] = end + unit * frameTimes.signed();
            this.duration[place] = unit * frameTimes.number();
            this.end[place] = end = this.start[place] + this.duration[place];
            this.typical[place] = typical += unit * frameTimes.signed();
            this.number[place] = number += frameNotes.number();
            this.notes[place] = frameNotes.number();
            this.busy[place] = this.duration[place] - (this.is(place, "hasSlack") ? unit * frameTimes.number() : 0);
            [this.growthAt[place], this.verdictAt[place]] = [frameGrowth.at, frameVerdicts.at];
            this.#skipExplanation(place);
        }
    }

    #skipExplanation(place) {
        const [LEADING_FIGURES, FIGURES_A_NAME] = [2, 5];
        const figures = this.is(place, "isExplained") ? LEADING_FIGURES + this.#grownCount(place) * FIGURES_A_NAME : 0;
        for (let left = figures; left > 0; left--) {
            this.#growth.number();
        }
        this.verdictOf({ place });
    }

    #grownCount(place) {
        return Math.floor(this.notes[place] / FrameList.#GROWN);
    }

    is(place, note) {
        return (this.notes[place] & FrameList.#NOTES[note]) !== 0;
    }

    // Undefined past either end.
    at(place) {
        if (!(place in this.number)) {
            return undefined;
        }
        const figures = ["number", "start", "end", "duration", "busy", "typical"].map((key) => [key, this[key][place]]);
        const notes = Object.keys(FrameList.#NOTES).map((note) => [note, this.is(place, note)]);
        return { place, thread: this.thread, ...Object.fromEntries([...figures, ...notes]) };
    }

    // For a frame that is explained: the number of the one that it is compared with or else 0, what it lost against
    // that, and the names that changed most, the culprit first. The frame's own time, outside its zones, has no name.
    growthIn({ place, number, busy, typical }) {
        const column = Object.assign(this.#growth, { at: this.growthAt[place] });
        const time = () => this.#unit * column.number();
        const against = number + column.signed();
        const usual = time() || (against > 0 ? typical : 0);
        const names = Array.from({ length: this.#grownCount(place) }, () => {
            const [name, calls, typicalCalls] = [column.number() - 1, column.number(), column.number()];
            const [total, typicalTotal] = [time(), time()];
            return { name, calls, typicalCalls, total, typicalTotal, growth: total - typicalTotal };
        });
        return { against, lost: busy - usual, names };
    }

    // The words of `tprof frames`, and the thread that ran the culprit. Empty if the page lacks them.
    verdictOf({ place }) {
        if (!this.is(place, "hasVerdict")) {
            return {};
        }
        const column = Object.assign(this.#verdicts, { at: this.verdictAt[place] });
        const sentence = () => column.text(column.number());
        return { thread: column.number(), culprit: sentence(), meanwhile: sentence() };
    }

    // The place of the first frame with at least that number.
    placeOf(number) {
        return firstWhere(0, this.count, (place) => this.number[place] >= number);
    }

    withNumber(number) {
        const frame = this.at(this.placeOf(number));
        return frame?.number === number ? frame : undefined;
    }

    during(time) {
        const frame = this.at(firstWhere(0, this.count, (place) => this.end[place] > time));
        return frame?.start <= time ? frame : undefined;
    }
}
